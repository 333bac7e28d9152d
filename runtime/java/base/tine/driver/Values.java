package tine.driver;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import tine.machine.Failures;
import tine.machine.Inputs;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/** Makes an input of any type. Its path, such as "list.next.value", names it in the test. */
final class Values {
  private Values() {}

  /** Each length of an array of objects, or of a collection, has its own paths. */
  private static final int MOST_OBJECTS = 3;

  private static ArrayList<Value> earlier; // that a later input may be an alias of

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
    for (int i = 0; Inputs.hasAliases && earlier != null
        && shape.type != Types.numberOf(Object.class) && i < earlier.size();
        i++) {
      if (Types.isInstance(earlier.get(i).object, shape.type)) {
        choices.add(earlier.get(i));
      }
    }
    Value chosen = choices.get(Inputs.choice(path + ".choice", choices.size()));
    return chosen != null ? chosen : makeNew(shape, path, depth);
  }

  static Value remember(Value value) {
    earlier = earlier == null ? new ArrayList<>() : earlier;
    earlier.add(value);
    return value;
  }

  static Value makeNew(Shape shape, String path, int depth) {
    if (shape.type == Types.numberOf(String.class)) {
      return new Value(shape.type, 0, Inputs.string(path, Inputs.longestString), null);
    }
    if (Types.isArray(shape.type)) {
      return remember(makeArray(shape, path, depth));
    }
    Value collection = Metadata.isUsers(shape.type) ? null : makeCollection(shape, path, depth);
    return collection != null ? collection : Makers.make(shape, path, depth);
  }

  private static Value[] makeElements(
      Shape first, Shape second, String path, int depth, boolean mayBeNull) {
    int count = Inputs.choice(path + ".length", Math.min(Inputs.mostElements, MOST_OBJECTS) + 1);
    Value[] elements = new Value[second == null ? count : 2 * count];
    for (int i = 0; i < elements.length; i++) {
      String own =
          second == null ? path + "[" + i + "]" : path + (i % 2 == 0 ? ".key" : ".value") + i / 2;
      elements[i] = make(second == null || i % 2 == 0 ? first : second, own, depth + 1, mayBeNull);
    }
    return elements;
  }

  private static Value makeArray(Shape shape, String path, int depth) {
    Shape element = shape.element();
    if (Types.isPrimitive(element.type)) {
      Value array =
          Value.declare(shape.type, Inputs.array(path, shape.type, Inputs.mostElements), path);
      Script.literal(array.object);
      Script.end("", Script.STATEMENT);
      return array;
    }
    if (!Names.isVisible(shape.type)) {
      throw Failures.unsupported("an input that is an array of a private class");
    }
    Value[] elements = makeElements(element, null, path, depth, true);
    Value array = Value.declare(shape.type, Machine.newArray(shape.type, elements.length), path);
    for (int i = 0; i < elements.length; i++) {
      ((Object[]) array.object)[i] = elements[i].object;
      Script.text(i == 0 ? "{" : ", ");
      elements[i].write();
    }
    Script.end(elements.length == 0 ? "{}" : "}", Script.STATEMENT);
    return array;
  }

  /** Null unless the type is a list's, a set's, a queue's or a map's. */
  private static Value makeCollection(Shape shape, String path, int depth) {
    String name = Names.binary(shape.type);
    Object made = switch (name) {
      case "java.lang.Iterable", "java.util.Collection", "java.util.List", "java.util.ArrayList",
          "java.util.Iterator" ->
        new ArrayList<>();
      case "java.util.Queue", "java.util.Deque", "java.util.LinkedList" ->
        new java.util.LinkedList<>();
      case "java.util.Set", "java.util.HashSet", "java.util.LinkedHashSet" -> new LinkedHashSet<>();
      case "java.util.Map", "java.util.HashMap", "java.util.LinkedHashMap" -> new LinkedHashMap<>();
      default -> null;
    };
    if (made == null) {
      return null;
    }
    Value[] elements = makeElements(
        shape.argument(0), made instanceof Map ? shape.argument(1) : null, path, depth, false);
    fill(made, elements);
    Value collection = Value.declare(Machine.typeOf(made), made, path);
    Script.end("new " + Names.source(collection.type) + "()", Script.STATEMENT);
    for (int i = 0; i < elements.length; i++) {
      Script.text(collection.variable + (made instanceof Map ? ".put(" : ".add("));
      elements[i].write();
      if (made instanceof Map) {
        Script.text(", ");
        elements[++i].write();
      }
      Script.end(")", Script.STATEMENT);
    }
    if (shape.type != Types.numberOf(Iterator.class)) {
      return collection;
    }
    Value iterator = Value.declare(shape.type, ((Iterable<?>) made).iterator(), path + ".iterator");
    Script.end(collection.variable + ".iterator()", Script.STATEMENT);
    return iterator;
  }

  @SuppressWarnings("unchecked")
  private static void fill(Object collection, Value[] elements) {
    try {
      for (int i = 0; i < elements.length; i++) {
        if (collection instanceof Map) {
          ((Map<Object, Object>) collection).put(elements[i].object, elements[++i].object);
        } else {
          ((Collection<Object>) collection).add(elements[i].object);
        }
      }
    } catch (RuntimeException refusal) {
      Machine.assume(false);
    }
  }
}
