package tine.driver;

import java.lang.reflect.Modifier;
import tine.machine.Calls;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/** A call with its inputs, which can be run and be written in the test. */
final class Invocation {
  final Calls callee;
  final Value[] arguments;
  private final Value receiver; // null unless the callee needs one
  private final long[] words;

  Invocation(Calls callee, Value receiver, Value[] arguments) {
    this.callee = callee;
    this.receiver = receiver;
    this.arguments = arguments;
    words = new long[callee.count + 1];
  }

  static String parameterName(Calls callee, int index) {
    String name = Text.of(Metadata.parameterName(callee.type, callee.member, index));
    return name != null ? name : "arg" + index;
  }

  Object run() {
    Object[] references = new Object[words.length];
    references[0] = receiver == null ? null : receiver.object;
    for (int i = 0; i < arguments.length; i++) {
      words[callee.first + i] = arguments[i].bits;
      references[callee.first + i] = arguments[i].object;
    }
    return callee.call(words, references);
  }

  /** After it has run, if its result is a primitive. */
  long resultBits() {
    return words[0];
  }

  /** Whether the test can write it as a call. If not, it uses reflection. */
  boolean isDirect() {
    boolean isInner = callee.isConstructor && Metadata.outer(callee.type) != 0
        && !Modifier.isStatic(Metadata.modifiers(callee.type));
    boolean is = !isInner && Names.mayUse(callee.type, callee.flags);
    for (int i = 0; i < callee.count; i++) {
      is &= Names.isVisible(callee.parameter(i));
    }
    return is;
  }

  private void writeCallee() {
    if (callee.isConstructor) {
      Script.text("new " + Names.source(callee.type) + "(");
    } else if (receiver == null) {
      Script.text(Names.source(callee.type) + "." + callee.name() + "(");
    } else if (Machine.isSubtype(receiver.type, callee.type)) {
      receiver.write();
      Script.text("." + callee.name() + "(");
    } else {
      Script.text("(");
      receiver.write(callee.type);
      Script.text(")." + callee.name() + "(");
    }
  }

  void write() {
    boolean isDirect = isDirect();
    if (isDirect) {
      writeCallee();
    } else {
      Script.text("reflectCall(\"" + Names.binary(callee.type) + "\", \"" + callee.name()
          + Text.of(Metadata.descriptor(callee.type, callee.member)) + "\", ");
      (receiver == null ? Value.blank(callee.type) : receiver).write();
      Script.text(", new Object[] {");
    }
    for (int i = 0; i < arguments.length; i++) {
      if (i > 0) {
        Script.text(", ");
      }
      arguments[i].write(isDirect      ? callee.parameter(i)
              : arguments[i].type == 0 ? Types.numberOf(Object.class)
                                       : arguments[i].type);
    }
    Script.text(isDirect ? ")" : "})");
  }
}
