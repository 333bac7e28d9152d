package tine.driver;

import java.util.Objects;
import tine.machine.Boxes;
import tine.machine.Calls;
import tine.machine.Elements;
import tine.machine.Inputs;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/**
 * Calls two versions of a static method on the same inputs, for `tine diff`. The front end has seen
 * that each parameter and the result is a primitive, a string or an array of primitives. The test
 * checks what the new version does.
 */
public final class Versions {
  private final Calls callee;
  private final long[] words;
  private final Object[] references;
  private Object result;
  private Throwable thrown;

  private Versions(int key) {
    callee = new Calls(Metadata.ownerOfKey(key), Metadata.memberOfKey(key));
    words = new long[callee.count + 1];
    references = new Object[callee.count + 1];
  }

  private void run() {
    try {
      result = callee.call(words, references);
    } catch (Throwable failure) {
      thrown = failure;
    }
  }

  private void makeInput(int index, Versions old) {
    int type = callee.parameter(index);
    String given = Text.of(Metadata.parameterName(callee.type, callee.member, index));
    String name = given != null ? given : "arg" + index;
    if (Types.isPrimitive(type)) {
      old.words[index] = words[index] = Inputs.number(name, type);
      Script.number(type, words[index]);
      return;
    }
    if (!Inputs.hasNulls || Inputs.choice(name + ".choice", 2) == 0) {
      references[index] = Types.isArray(type)
          ? Inputs.array(name, type, Inputs.mostElements)
          : Boxes.share(Inputs.string(name, Inputs.longestString));
      old.references[index] =
          Types.isArray(type) ? Machine.duplicate(references[index]) : references[index];
    }
    Script.literal(references[index]);
  }

  /** It forks only on whether they are null. */
  private static boolean areEqual(Object a, Object b) {
    if (a == null || b == null || a instanceof String) {
      return Objects.equals(a, b);
    }
    int type = Machine.typeOf(a) - Machine.ONE_DIMENSION;
    int shift = Metadata.elementShift(Machine.typeOf(a));
    int length = Elements.length(a);
    int room = Math.min(
        Machine.room(Machine.at(a, Machine.HEADER)), Machine.room(Machine.at(b, Machine.HEADER)));
    boolean are = length == Elements.length(b);
    for (int i = 0; i < Math.min(Machine.most(length), room >> shift); i++) {
      int offset = Machine.HEADER + (i << shift);
      are &= i >= length
          | canonical(Boxes.load(a, offset, type), type)
              == canonical(Boxes.load(b, offset, type), type);
    }
    return are;
  }

  /** All NaNs are alike. */
  private static long canonical(long bits, int type) {
    return type == Types.DOUBLE ? Double.doubleToLongBits(Machine.asDouble(bits))
        : type == Types.FLOAT   ? Float.floatToIntBits(Machine.asFloat((int) bits))
                                : bits;
  }

  private String outcome() {
    if (thrown != null) {
      return "throws " + thrown.getClass().getName();
    }
    if (Types.isPrimitive(callee.result())) {
      return callee.result() == Types.VOID ? "returns"
                                           : "returns " + Boxes.of(callee.result(), words[0]);
    }
    return result instanceof String ? "returns \"" + result + "\""
        : result == null            ? "returns null"
                                    : "returns an array";
  }

  private void writeCheck() {
    if (thrown != null) {
      Script.end(
          "Class.forName(\"" + thrown.getClass().getName() + "\").asSubclass(Throwable.class)",
          Script.THROWS);
    } else if (callee.result() != Types.VOID) {
      Script.text(Types.isArray(callee.result()) && result != null ? "assertArrayEquals("
                                                                   : "assertEquals(");
      if (Types.isPrimitive(callee.result())) {
        Script.number(callee.result(), words[0]);
      } else {
        Script.literal(result);
      }
      Script.end(result != null && Types.isArray(callee.result())
              ? ", (" + result.getClass().getSimpleName() + ") "
              : ", ",
          Script.LEFT);
      Script.end(")", Script.RIGHT);
    }
    for (int i = 0; thrown == null && i < callee.count; i++) {
      if (references[i] != null && Types.isArray(callee.parameter(i))) {
        Script.text("assertArrayEquals(");
        Script.literal(references[i]);
        Script.end(", (" + references[i].getClass().getSimpleName() + ") arguments[" + i + "])",
            Script.CHECK);
      }
    }
  }

  /** In words, or null if there is none. */
  private String difference(Versions old) {
    int type = callee.result();
    boolean isSame = thrown != null || old.thrown != null ? thrown != null && old.thrown != null
            && thrown.getClass().getName().equals(old.thrown.getClass().getName())
        : Types.isPrimitive(type)
        ? type == Types.VOID || canonical(words[0], type) == canonical(old.words[0], type)
        : areEqual(result, old.result);
    if (!isSame) {
      return outcome().equals("returns an array") && old.result != null
          ? "the versions return different arrays"
          : "the old version " + old.outcome() + ", and the new " + outcome();
    }
    for (int i = 0; thrown == null && i < callee.count; i++) {
      if (Types.isArray(callee.parameter(i)) && !areEqual(references[i], old.references[i])) {
        return "the versions leave different elements in argument " + (i + 1);
      }
    }
    return null;
  }

  public static void compare(int oldKey, int key) {
    Versions old = new Versions(oldKey);
    Versions current = new Versions(key);
    Calls callee = current.callee;
    Script.text("Object[] arguments = {");
    for (int i = 0; i < callee.count; i++) {
      Script.text(i == 0 ? "" : ", ");
      current.makeInput(i, old);
    }
    Script.end("}", Script.STATEMENT);
    Script.end("reflectCall(\"" + Text.of(Metadata.name(callee.type)) + "\", \"" + callee.name()
            + Text.of(Metadata.descriptor(callee.type, callee.member)) + "\", null, arguments)",
        Script.CALL);
    old.run();
    current.run();
    current.writeCheck();
    String difference = current.difference(old);
    if (difference != null) {
      Machine.failDifferent(Machine.addressOf(key), Text.bytes(difference));
    }
  }
}
