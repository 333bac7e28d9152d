package tine.driver;

import tine.machine.Boxes;
import tine.machine.Machine;
import tine.machine.Types;

/** An input that has been made, and how the test names it. */
final class Value {
  final int type; // that the test's expression has; 0 for null
  final long bits; // of a primitive
  final Object object;
  final String variable; // or a constant's name; null for a literal
  /** A string that equals an earlier one, which a literal would be the same object as. */
  boolean isCopy;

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
    Value value = new Value(Names.nearestVisible(type), 0, object, Names.variable(path));
    Script.text(Names.source(value.type) + " " + value.variable + " = ");
    return value;
  }

  static Value declare(Class<?> type, Object object, String path, String source) {
    Value value = declare(Types.numberOf(type), object, path);
    Script.end(source, Script.STATEMENT);
    return value;
  }

  /** A primitive is only ever wanted as itself, or where it is boxed. */
  boolean fits(int wanted) {
    return Types.isPrimitive(type) || type == wanted || Machine.isSubtype(type, wanted);
  }

  /** With a cast if it needs one to have exactly that type, which picks among overloads. */
  void write(int wanted) {
    if (wanted != type && Names.isVisible(wanted)) {
      Script.text("(" + Names.source(wanted) + ") ");
    }
    write();
  }

  /** Where it is assigned, so that the compiler boxes it. */
  void writeAssigned(int wanted) {
    if (!fits(wanted)) {
      write(wanted);
    } else if (variable == null && object != null && !(object instanceof String)) {
      Script.literal(object);
    } else {
      write();
    }
  }

  void write() {
    if (variable != null) {
      Script.text(variable);
    } else if (type != 0 && Types.isPrimitive(type)) {
      Script.number(type, bits);
    } else if (Boxes.primitiveOf(object) != 0) {
      Script.text(Names.source(type) + ".valueOf(");
      Script.literal(object);
      Script.text(")");
    } else {
      Script.textIf(isCopy, "new String(");
      Script.literal(object);
      Script.textIf(isCopy, ")");
    }
  }
}
