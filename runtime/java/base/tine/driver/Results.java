package tine.driver;

import java.util.ArrayList;
import tine.machine.Machine;
import tine.machine.Types;

/** Writes the test's checks of what a call has done. It runs none of the user's code. */
final class Results {
  private Results() {}

  private static void check(String assertion, Object expected, String before, String after) {
    Script.text(assertion + "(");
    Script.literal(expected);
    Script.end(", " + before, Script.LEFT);
    Script.end(after + ")", Script.RIGHT);
    Script.text("returns ");
    Script.literal(expected);
    Script.end("", Script.OUTCOME);
  }

  private static boolean areLiterals(Object[] elements) {
    for (Object element : elements) {
      if (!Script.isLiteral(element)) {
        return false;
      }
    }
    return true;
  }

  private static void writeElements(Object[] elements) {
    for (int i = 0; i < elements.length; i++) {
      Script.text(i == 0 ? "" : ", ");
      Script.literal(elements[i]);
    }
  }

  private static void checkElements(Object[] elements, String before, String after) {
    Script.text("assertArrayEquals(new Object[] {");
    writeElements(elements);
    Script.end("}, " + before, Script.LEFT);
    Script.end(after + ")", Script.RIGHT);
    Script.text("returns [");
    writeElements(elements);
    Script.end("]", Script.OUTCOME);
  }

  private static boolean isText(Object object) {
    return object instanceof StringBuilder || object instanceof StringBuffer
        || object.getClass() == java.io.StringWriter.class;
  }

  private static void checkObject(Object result, boolean isString) {
    if (result == null) {
      Script.end("assertNull(", Script.LEFT);
      Script.end(")", Script.RIGHT);
      Script.end("returns null", Script.OUTCOME);
    } else if (Script.holdsPrimitives(result)) {
      check("assertArrayEquals", result, "(" + Names.source(Machine.typeOf(result)) + ") ", "");
    } else if (Script.isLiteral(result)) {
      check("assertEquals", result, isString ? "" : "(Object) ", "");
    } else if (result instanceof Enum<?> constant) {
      check("assertEquals", constant.name(), "((Enum) ", ").name()");
    } else if (isText(result)) {
      check("assertEquals", result.toString(), "", ".toString()");
    } else if (result instanceof Object[] elements && areLiterals(elements)) {
      checkElements(elements, "(Object[]) ", "");
    } else if (
        result.getClass() == ArrayList.class && areLiterals(((ArrayList<?>) result).toArray())) {
      checkElements(((ArrayList<?>) result).toArray(), "((java.util.List) ", ").toArray()");
    } else {
      String name = Names.binary(Machine.typeOf(result));
      boolean hasName = !result.getClass().isHidden();
      Script.end(hasName ? "assertEquals(\"" + name + "\", " : "assertNotNull(", Script.LEFT);
      Script.end(hasName ? ".getClass().getName())" : ")", Script.RIGHT);
      Script.end("returns an object of " + name, Script.OUTCOME);
    }
  }

  /** What the call may have written to. */
  private static void checkArgument(Value argument) {
    if (argument.variable != null && Script.holdsPrimitives(argument.object)) {
      Script.text("assertArrayEquals(");
      Script.literal(argument.object);
      Script.end(", " + argument.variable + ")", Script.CHECK);
    } else if (argument.variable != null && isText(argument.object)) {
      Script.text("assertEquals(");
      Script.literal(argument.object.toString());
      Script.end(", " + argument.variable + ".toString())", Script.CHECK);
    }
  }

  static void returned(Invocation invocation, Object result) {
    int type = invocation.callee.result();
    if (type == Types.VOID) {
      Script.end("returns", Script.OUTCOME);
    } else if (Types.isPrimitive(type)) {
      Script.text("assertEquals(");
      Script.number(type, invocation.resultBits());
      Script.end(", ", Script.LEFT);
      Script.end(")", Script.RIGHT);
      Script.text("returns ");
      Script.number(type, invocation.resultBits());
      Script.end("", Script.OUTCOME);
    } else {
      checkObject(result, type == Types.numberOf(String.class));
    }
    for (int i = 0;
        (type == Types.VOID || Types.isPrimitive(type)) && i < invocation.arguments.length; i++) {
      checkArgument(invocation.arguments[i]);
    }
  }

  static void threw(Throwable thrown) {
    Script.end(Names.source(Machine.typeOf(thrown)), Script.THROWS);
    Script.end("throws " + Names.binary(Machine.typeOf(thrown)), Script.OUTCOME);
  }
}
