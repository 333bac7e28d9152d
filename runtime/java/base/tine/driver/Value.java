package tine.driver;

import tine.machine.Types;

/** An input that has been made, and how the test names it. */
final class Value {
  final int type; // that the test's expression has; 0 for null
  final long bits; // of a primitive
  final Object object;
  final String variable; // null for a literal

  Value(int type, long bits, Object object, String variable) {
    this.type = type;
    this.bits = bits;
    this.object = object;
    this.variable = variable;
  }

  /** 0, false or null. */
  static Value blank(int type) {
    return new Value(Types.isPrimitive(type) ? type : 0, 0, null, null);
  }

  /** Starts the statement that declares it. */
  static Value declare(int type, Object object, String path) {
    Value value = new Value(Names.isVisible(type) ? type : Types.numberOf(Object.class), 0, object,
        Names.variable(path));
    Script.text(Names.source(value.type) + " " + value.variable + " = ");
    return value;
  }

  /** With a cast if it needs one to have exactly that type, which picks among overloads. */
  void write(int wanted) {
    if (wanted != type && Names.isVisible(wanted)) {
      Script.text("(" + Names.source(wanted) + ") ");
    }
    write();
  }

  void write() {
    if (variable != null) {
      Script.text(variable);
    } else if (type != 0 && Types.isPrimitive(type)) {
      Script.number(type, bits);
    } else {
      Script.literal(object);
    }
  }
}
