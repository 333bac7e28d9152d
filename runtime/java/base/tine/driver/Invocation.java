package tine.driver;

import java.lang.reflect.Modifier;
import tine.machine.Calls;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/** A call with its inputs, which can be run and be written in the test. */
final class Invocation {
  private static final int VARARGS = 0x80;

  private static Calls entry;
  private static boolean entryNeedsCasts;

  final Calls callee;
  final Value[] arguments;
  final Value receiver; // null unless the callee needs one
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

  /** Inputs that it refuses are no inputs of the method under test. */
  Object runOrDrop() {
    try {
      return run();
    } catch (Throwable refusal) {
      Machine.assume(false);
      return null;
    }
  }

  /** Whether it is the constructor of an inner class, whose first parameter is the outer object. */
  static boolean takesOuter(Calls callee) {
    return callee.isConstructor && Metadata.outer(callee.type) != 0
        && !Modifier.isStatic(Metadata.modifiers(callee.type));
  }

  /** Whether the test can write it as a call. If not, it uses reflection. */
  boolean isDirect() {
    String signature = Text.of(Metadata.signature(callee.type, callee.member));
    boolean hasTwoBounds = signature != null && signature.contains(";:");
    boolean is = !takesOuter(callee) && !hasTwoBounds && Names.mayUse(callee.type, callee.flags);
    for (int i = 0; i < callee.count; i++) {
      is &= Names.isVisible(callee.parameter(i));
    }
    return is;
  }

  private static boolean hasSameParameters(int type, int member, Calls callee) {
    boolean has = true;
    for (int i = 0; i < callee.count; i++) {
      has &= Metadata.parameterAt(type, member, i) == callee.parameter(i);
    }
    return has;
  }

  private static boolean isOverloaded(int type, Calls callee, String name) {
    for (int member = 1, flags; (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING;
        member += 2) {
      if ((flags & Metadata.SYNTHETIC) == 0
          && name.equals(Text.of(Metadata.memberName(type, member)))
          && Metadata.parameterCount(type, member) == callee.count
          && !hasSameParameters(type, member, callee)) {
        return true;
      }
    }
    boolean is = false;
    for (int i = 0, each; !callee.isConstructor && (each = Metadata.interfaceAt(type, i)) != 0;
        i++) {
      is |= isOverloaded(each, callee, name);
    }
    return is
        || !callee.isConstructor && Metadata.superclass(type) != 0
        && isOverloaded(Metadata.superclass(type), callee, name);
  }

  /** Whether the compiler might pick another method, wrap an array, or fail to infer a type. */
  private static boolean needsCasts(int type, Calls callee) {
    String signature = Text.of(Metadata.signature(callee.type, callee.member));
    return (callee.flags & VARARGS) != 0 || signature != null && signature.charAt(0) == '<'
        || isOverloaded(type, callee, callee.name());
  }

  /** Does once, before the paths part, what each would have to do for the entry. */
  static void prepare(int type, Calls callee) {
    entry = callee;
    entryNeedsCasts = needsCasts(type, callee);
  }

  /** A subclass may have given the type variables of the callee's class other types. */
  private boolean takesReceiverAsItIs() {
    return receiver.type == callee.type
        || receiver.fits(callee.type) && Metadata.signature(callee.type, callee.member) == null;
  }

  private boolean needsCasts() {
    int type = receiver != null && takesReceiverAsItIs() ? receiver.type : callee.type;
    return callee == entry && type == Names.tested() ? entryNeedsCasts : needsCasts(type, callee);
  }

  private void writeCallee() {
    if (callee.isConstructor) {
      Script.text("new " + Names.source(callee.type) + "(");
    } else if (receiver == null) {
      Script.text(Names.source(callee.type) + "." + callee.name() + "(");
    } else if (takesReceiverAsItIs()) {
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
      int wanted = callee.parameter(i);
      if (!isDirect) {
        arguments[i].writeAssigned(Types.numberOf(Object.class));
      } else if (arguments[i].type == wanted || arguments[i].fits(wanted) && !needsCasts()) {
        arguments[i].write();
      } else {
        arguments[i].write(wanted);
      }
    }
    Script.text(isDirect ? ")" : "})");
  }
}
