package tine.driver;

import java.util.ArrayList;
import tine.machine.Boxes;
import tine.machine.Inputs;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/** Makes an input of any type. Its path, such as "list.next.value", names it in the test. */
final class Values {
  private Values() {}

  private static ArrayList<Value> earlier; // that a later input may be an alias of
  /** Once it has been made, if the entry has one. */
  static Value receiver;

  private static boolean isParameter(String path) {
    return path.indexOf('.') < 0 && path.indexOf('[') < 0;
  }

  private static boolean mayAlias(Value other, Shape shape, String path) {
    if (shape.type == Types.numberOf(Object.class)) {
      return other == receiver && !shape.isOpaque && isParameter(path);
    }
    return Types.isInstance(other.object, shape.type)
        && (!(other.object instanceof String) || isParameter(path));
  }

  /** The choices are a new object, null, and each earlier object. */
  static Value make(Shape shape, String path, int depth, boolean mayBeNull) {
    if (Types.isPrimitive(shape.type)) {
      return new Value(shape.type, Inputs.number(path, shape.type), null, null);
    }
    ArrayList<Value> choices = new ArrayList<>();
    boolean isTooDeep =
        depth >= Inputs.depth && (Metadata.isUsers(shape.type) || depth > Inputs.depth + 1);
    if (!isTooDeep) {
      choices.add(null);
    }
    if (isTooDeep || mayBeNull && (Inputs.hasNulls || depth > 0 && Metadata.isUsers(shape.type))) {
      choices.add(Value.blank(shape.type));
    }
    for (int i = 0;
        Inputs.hasAliases && !Histories.isUnderWay() && earlier != null && i < earlier.size();
        i++) {
      if (mayAlias(earlier.get(i), shape, path)) {
        choices.add(earlier.get(i));
      }
    }
    Value chosen = choices.get(Inputs.choice(path + ".choice", choices.size()));
    if (chosen == null) {
      return makeNew(shape, path, depth);
    }
    Machine.assume(chosen.isCopy ^ true);
    return chosen;
  }

  static Value remember(Value value) {
    earlier = earlier == null ? new ArrayList<>() : earlier;
    earlier.add(value);
    return value;
  }

  private static int primitiveIn(Class<?> box) {
    return box == Integer.class  ? Types.INT
        : box == Long.class      ? Types.LONG
        : box == Boolean.class   ? Types.BOOLEAN
        : box == Character.class ? Types.CHAR
        : box == Double.class    ? Types.DOUBLE
        : box == Byte.class      ? Types.BYTE
        : box == Short.class     ? Types.SHORT
        : box == Float.class     ? Types.FLOAT
                                 : 0;
  }

  private static Value makeString(String path) {
    String text = Boxes.share(Inputs.string(path, Inputs.longestString));
    Value value = new Value(Types.numberOf(String.class), 0, text, null);
    if (!isParameter(path)) {
      return value;
    }
    for (int i = 0; earlier != null && i < earlier.size(); i++) {
      value.isCopy |= text.equals(earlier.get(i).object);
    }
    return remember(value);
  }

  static Value makeNew(Shape shape, String path, int depth) {
    if (shape.type == Types.numberOf(String.class)) {
      return makeString(path);
    }
    if (Types.isArray(shape.type)) {
      return remember(Containers.makeArray(shape, path, depth));
    }
    if (Metadata.isUsers(shape.type)) {
      return Makers.make(shape, path, depth, false);
    }
    int primitive = primitiveIn(Types.mirror(shape.type));
    if (primitive != 0) {
      return new Value(
          shape.type, 0, Boxes.of(primitive, Inputs.number(path + ".value", primitive)), null);
    }
    String name = Names.binary(shape.type);
    Value value = Containers.make(name, shape, path, depth);
    value = value != null ? value : Functions.make(name, shape, path, depth);
    value = value != null ? value : Samples.make(name, shape, path);
    return value != null ? value : Makers.make(shape, path, depth, false);
  }
}
