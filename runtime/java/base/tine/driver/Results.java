package tine.driver;

import java.io.ByteArrayOutputStream;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import tine.machine.Boxes;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/** Writes the test's checks of what a call has done. It runs none of the user's code. */
final class Results {
  private Results() {}

  private static final int MOST_FIELDS = 4;
  private static final int MOST_ELEMENTS = 64;

  /** What an object holds, as literals, and the call that gives that, which may be empty. */
  private record View(Class<?> type, String call, Object content) {}

  private static boolean areLiterals(Object[] elements) {
    if (!Machine.surely(elements.length <= MOST_ELEMENTS)) {
      return false;
    }
    for (Object element : elements) {
      if (!Script.isLiteral(element)) {
        return false;
      }
    }
    return true;
  }

  private static View viewOfCollection(Object object, Class<?> type) {
    if (type == ArrayList.class || type == LinkedList.class || type == ArrayDeque.class
        || type == LinkedHashSet.class || type == TreeSet.class) {
      Object[] elements = ((Collection<?>) object).toArray();
      return areLiterals(elements) ? new View(Collection.class, ".toArray()", elements)
                                   : new View(Collection.class, ".size()", elements.length);
    }
    if (type == HashSet.class) {
      return new View(Collection.class, ".size()", ((Collection<?>) object).size());
    }
    return type == HashMap.class || type == LinkedHashMap.class || type == TreeMap.class
        ? new View(Map.class, ".size()", ((Map < ?, ? >) object).size()) : null;
  }

  /** Null if its class has none. */
  private static View viewOf(Object object) {
    Class<?> type = object.getClass();
    if (Script.holdsPrimitives(object)) {
      return new View(type, "", object);
    } else if (object instanceof Object[] elements) {
      return areLiterals(elements) ? new View(Object[].class, "", elements)
                                   : new View(Object[].class, ".length", elements.length);
    } else if (object instanceof Enum<?> constant) {
      return new View(Enum.class, ".name()", constant.name());
    } else if (Metadata.isUsers(Machine.typeOf(object))) {
      return null;
    } else if (object instanceof StringBuilder || object instanceof StringBuffer
        || type == java.io.StringWriter.class) {
      return new View(Object.class, ".toString()", object.toString());
    } else if (object instanceof Class<?> mirror) {
      return mirror.isHidden() ? null : new View(type, ".getName()", mirror.getName());
    } else if (type == ByteArrayOutputStream.class) {
      return new View(type, ".toByteArray()", ((ByteArrayOutputStream) object).toByteArray());
    } else if (type == BitSet.class) {
      return new View(type, ".toLongArray()", ((BitSet) object).toLongArray());
    } else if (type == Date.class) {
      return new View(type, ".getTime()", ((Date) object).getTime());
    } else if (object instanceof Optional<?> optional && Script.isLiteral(optional.orElse(null))
        && !(optional.isPresent() && Script.holdsPrimitives(optional.get()))) {
      return optional.isPresent() ? new View(type, ".get()", optional.get())
                                  : new View(type, ".isPresent()", false);
    }
    return viewOfCollection(object, type);
  }

  private static void writeContent(Object content) {
    if (content instanceof Object[] elements) {
      Script.text("new Object[] {");
      for (int i = 0; i < elements.length; i++) {
        Script.text(i == 0 ? "" : ", ");
        Script.literal(elements[i]);
      }
      Script.text("}");
    } else {
      Script.literal(content);
    }
  }

  private static void startCheck(Object expected) {
    if (expected == null) {
      Script.text("assertNull(");
      return;
    }
    Script.text(Types.isArray(Machine.typeOf(expected)) ? "assertArrayEquals(" : "assertEquals(");
    writeContent(expected);
    Script.text(", ");
  }

  private static void startCheck(int type, long bits) {
    if (type == Types.BOOLEAN) {
      Script.textIf((bits & 1) != 0, "assertTrue(");
      Script.textIf((bits & 1) == 0, "assertFalse(");
    } else {
      Script.text("assertEquals(");
      Script.number(type, bits);
      Script.text(", ");
    }
  }

  private static void tellOutcome(Object content) {
    Script.text("returns ");
    writeContent(content);
    Script.end("", Script.OUTCOME);
  }

  private static boolean hasChanged(Object before, Object after, int offset, int type) {
    return Types.isPrimitive(type)
        ? !Machine.surely(Boxes.load(before, offset, type) == Boxes.load(after, offset, type))
        : Promises.isOpen(before, offset)
            || Machine.loadReference(before, offset, Machine.PLAIN)
                != Machine.loadReference(after, offset, Machine.PLAIN);
  }

  /**
   * The first few that hold numbers or strings, and differ from those of any copy from before the
   * call. Only `isThorough` allows reflection.
   */
  private static void checkFields(Value owner, Object before, boolean isThorough) {
    int count = 0;
    for (int type = Machine.typeOf(owner.object); Metadata.isUsers(type);
        type = Metadata.superclass(type)) {
      for (int member = 0, flags;
          count < MOST_FIELDS && (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING;
          member += 2) {
        if ((flags & (Modifier.STATIC | Modifier.TRANSIENT | Metadata.SYNTHETIC)) != 0
            || !isThorough && Modifier.isFinal(flags)) {
          continue;
        }
        int held = Metadata.memberType(type, member);
        int offset = Metadata.memberNumber(type, member);
        boolean isNumber = held != Metadata.MISSING && Types.isPrimitive(held);
        if (!isNumber
            && (held != Types.numberOf(String.class) || Promises.isOpen(owner.object, offset))) {
          continue;
        }
        boolean isDirect = owner.type == type && Names.mayUse(type, flags);
        if (!isDirect && !isThorough
            || before != null && !hasChanged(before, owner.object, offset, held)) {
          continue;
        }
        if (!isNumber) {
          startCheck(Machine.loadReference(owner.object, offset, Machine.PLAIN));
        } else {
          startCheck(held, Boxes.load(owner.object, offset, held));
        }
        String name = Text.of(Metadata.memberName(type, member));
        Script.end(isDirect ? owner.variable + "." + name + ")"
                            : "reflectField(\"" + Names.binary(type) + "\", \"" + name
                    + (held == Types.BOOLEAN ? "\").getBoolean(" : "\").get(") + owner.variable
                    + "))",
            Script.CHECK);
        count++;
      }
    }
  }

  /** `declared` is the type that the compiler gives the call. */
  private static void checkView(View view, int declared) {
    int type = Types.numberOf(view.type);
    boolean needsCast = !Machine.isSubtype(declared, type);
    boolean hasCall = !view.call.isEmpty();
    startCheck(view.content);
    Script.end(needsCast ? (hasCall ? "((" : "(") + Names.source(type) + ") " : "", Script.LEFT);
    Script.end((needsCast && hasCall ? ")" : "") + view.call + ")", Script.RIGHT);
  }

  private static void checkOwnObject(Object result, int declared) {
    int type = Names.nearestVisible(Machine.typeOf(result));
    Value value = Value.declare(type, result, "result");
    Script.end(
        Machine.isSubtype(declared, type) ? "" : "(" + Names.source(type) + ") ", Script.LEFT);
    Script.end(type == Machine.typeOf(result)
            ? "assertEquals(" + Names.source(type) + ".class, " + value.variable + ".getClass())"
            : "assertEquals(\"" + Names.binary(Machine.typeOf(result)) + "\", " + value.variable
                + ".getClass().getName())",
        Script.CHECK);
    checkFields(value, null, true);
  }

  private static void checkObject(Invocation invocation, Object result) {
    int declared = invocation.isDirect() && Names.isVisible(invocation.callee.result())
        ? invocation.callee.result()
        : Types.numberOf(Object.class);
    if (result == null || Script.isLiteral(result) && !Script.holdsPrimitives(result)) {
      startCheck(result);
      Script.end(result == null || declared == Types.numberOf(String.class) ? "" : "(Object) ",
          Script.LEFT);
      Script.end(")", Script.RIGHT);
      tellOutcome(result);
      return;
    }
    View view = viewOf(result);
    String name = Names.binary(Machine.typeOf(result));
    boolean hasName = !result.getClass().isHidden();
    if (view != null) {
      checkView(view, declared);
    } else if (invocation.receiver != null && result == invocation.receiver.object
        && invocation.receiver.variable != null) {
      Script.end("assertSame(" + invocation.receiver.variable + ", ", Script.LEFT);
      Script.end(")", Script.RIGHT);
    } else if (hasName && Metadata.isUsers(Machine.typeOf(result))) {
      checkOwnObject(result, declared);
    } else {
      Script.end(hasName ? "assertEquals(\"" + name + "\", " : "assertNotNull(", Script.LEFT);
      Script.end(hasName ? ".getClass().getName())" : ")", Script.RIGHT);
    }
    if (view != null && !view.call.equals(".size()") && !view.call.equals(".length")
        && !view.call.equals(".isPresent()")) {
      tellOutcome(view.content);
    } else {
      Script.end("returns an object of " + name, Script.OUTCOME);
    }
  }

  /** What the call may have written to. */
  private static void checkArgument(Value argument) {
    View view = argument.variable == null || argument.object instanceof Enum
            || argument.object instanceof Class
        ? null
        : viewOf(argument.object);
    if (view != null && !view.call.equals(".length")
        && Machine.isSubtype(argument.type, Types.numberOf(view.type))) {
      startCheck(view.content);
      Script.end(argument.variable + view.call + ")", Script.CHECK);
    } else if (argument.variable != null && view == null) {
      checkFields(argument, null, false);
    }
  }

  /** `before` is a copy of any receiver, as it was before the call. */
  static void returned(Invocation invocation, Object before, Object result) {
    int type = invocation.callee.result();
    Value receiver = invocation.receiver;
    if (type == Types.VOID) {
      Script.end("returns", Script.OUTCOME);
    } else if (Types.isPrimitive(type)) {
      startCheck(type, invocation.resultBits());
      Script.end(type == Types.BOOLEAN && !invocation.isDirect() ? "(boolean) " : "", Script.LEFT);
      Script.end(")", Script.RIGHT);
      Script.text("returns ");
      Script.number(type, invocation.resultBits());
      Script.end("", Script.OUTCOME);
    } else {
      checkObject(invocation, result);
    }
    boolean isCommand = type == Types.VOID || receiver != null && result == receiver.object;
    for (int i = 0; (isCommand || Types.isPrimitive(type) && type != Types.BOOLEAN)
        && i < invocation.arguments.length;
        i++) {
      checkArgument(invocation.arguments[i]);
    }
    if (before != null && receiver.variable != null) {
      checkFields(receiver, before, isCommand);
    }
  }

  static void threw(Throwable thrown) {
    if (thrown instanceof OutOfMemoryError) {
      Failures.unpredictable("it runs out of memory, whose size varies");
    } else {
      Script.end(Names.source(Machine.typeOf(thrown)), Script.THROWS);
    }
    Script.end("throws " + Names.binary(Machine.typeOf(thrown)), Script.OUTCOME);
  }
}
