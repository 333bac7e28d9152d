package tine.driver;

import java.util.AbstractMap;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Enumeration;
import java.util.Hashtable;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.ListIterator;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Properties;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import tine.machine.Inputs;
import tine.machine.Machine;
import tine.machine.Types;

/** Makes arrays, collections, and what else of the JDK holds inputs. */
final class Containers {
  private Containers() {}

  /** Each length of an array of objects, or of a collection, has its own paths. */
  private static final int MOST_OBJECTS = 3;

  private static int chooseLength(String path) {
    return Inputs.choice(path + ".length", Math.min(Inputs.mostElements, MOST_OBJECTS) + 1);
  }

  static Value makeArray(Shape shape, String path, int depth) {
    Shape element = shape.element();
    if (Types.isPrimitive(element.type)) {
      Value array =
          Value.declare(shape.type, Inputs.array(path, shape.type, Inputs.mostElements), path);
      Script.literal(array.object);
      Script.end("", Script.STATEMENT);
      return array;
    }
    Value[] elements = new Value[chooseLength(path)];
    Object[] objects = (Object[]) Machine.newArray(shape.type, elements.length);
    for (int i = 0; i < elements.length; i++) {
      elements[i] = Values.make(element, path + "[" + i + "]", depth + 1, true);
      objects[i] = elements[i].object;
    }
    boolean isVisible = Names.isVisible(shape.type);
    int type = isVisible ? shape.type : Types.numberOf(Object[].class);
    Value array = Value.declare(type, objects, path);
    Script.text(isVisible ? "{" : "java.util.Arrays.copyOf(new Object[] {");
    for (int i = 0; i < elements.length; i++) {
      Script.text(i == 0 ? "" : ", ");
      elements[i].writeAssigned(type - Machine.ONE_DIMENSION);
    }
    Script.end(isVisible ? "}"
                         : "}, " + elements.length + ", (Class<Object[]>) Class.forName(\""
                + Names.binary(shape.type) + "\"))",
        Script.STATEMENT);
    return array;
  }

  private static Object newCollection(String name) {
    return switch (name) {
      case "java.lang.Iterable", "java.util.Collection", "java.util.List", "java.util.ArrayList",
          "java.util.Iterator", "java.util.ListIterator", "java.util.Enumeration",
          "java.util.stream.Stream" ->
        new ArrayList<>();
      case "java.util.Queue", "java.util.Deque", "java.util.LinkedList" -> new LinkedList<>();
      case "java.util.ArrayDeque" -> new ArrayDeque<>();
      case "java.util.PriorityQueue" -> new PriorityQueue<>();
      case "java.util.Vector", "java.util.Stack" -> new Stack<>();
      case "java.util.Set", "java.util.HashSet", "java.util.LinkedHashSet" -> new LinkedHashSet<>();
      case "java.util.SortedSet", "java.util.NavigableSet", "java.util.TreeSet" -> new TreeSet<>();
      case "java.util.Map", "java.util.HashMap", "java.util.LinkedHashMap" -> new LinkedHashMap<>();
      case "java.util.SortedMap", "java.util.NavigableMap", "java.util.TreeMap" -> new TreeMap<>();
      case "java.util.Dictionary", "java.util.Hashtable" -> new Hashtable<>();
      case "java.util.Properties" -> new Properties();
      case "java.util.concurrent.ConcurrentMap", "java.util.concurrent.ConcurrentHashMap" ->
        new ConcurrentHashMap<>();
      default -> null;
    };
  }

  private static void writeCall(String start, Value first, Value second) {
    int object = Types.numberOf(Object.class);
    Script.text(start);
    first.writeAssigned(object);
    if (second != null) {
      Script.text(", ");
      second.writeAssigned(object);
    }
    Script.end(")", Script.STATEMENT);
  }

  @SuppressWarnings("unchecked")
  private static void add(Value collection, Value first, Value second) {
    try {
      if (second != null) {
        ((Map<Object, Object>) collection.object).put(first.object, second.object);
      } else {
        ((Collection<Object>) collection.object).add(first.object);
      }
    } catch (RuntimeException refusal) {
      Machine.assume(false);
    }
    writeCall(collection.variable + (second != null ? ".put(" : ".add("), first, second);
  }

  private static Value fill(Object made, Shape shape, String path, int depth) {
    Value collection =
        Value.declare(made.getClass(), made, path, "new " + made.getClass().getName() + "()");
    Shape text = made instanceof Properties ? new Shape(Types.numberOf(String.class)) : null;
    for (int i = 0, count = chooseLength(path); i < count; i++) {
      Shape first = text != null ? text : shape.argument(0);
      if (made instanceof Map) {
        add(collection, Values.make(first, path + ".key" + i, depth + 1, false),
            Values.make(text != null ? text : shape.argument(1), path + ".value" + i, depth + 1,
                made instanceof LinkedHashMap));
      } else {
        add(collection,
            Values.make(first, path + "[" + i + "]", depth + 1, made instanceof ArrayList), null);
      }
    }
    return collection;
  }

  private static Value makeOptional(Shape shape, String path, int depth) {
    if (Inputs.choice(path + ".isEmpty", 2) == 1) {
      return Value.declare(Optional.class, Optional.empty(), path, "java.util.Optional.empty()");
    }
    Value content = Values.make(shape.argument(0), path + ".value", depth + 1, false);
    Value optional = Value.declare(shape.type, Optional.ofNullable(content.object), path);
    writeCall("java.util.Optional.ofNullable(", content, null);
    return optional;
  }

  private static Value makeEntry(Shape shape, String path, int depth) {
    Value key = Values.make(shape.argument(0), path + ".key", depth + 1, true);
    Value value = Values.make(shape.argument(1), path + ".value", depth + 1, true);
    Value entry =
        Value.declare(shape.type, new AbstractMap.SimpleEntry<>(key.object, value.object), path);
    writeCall("new java.util.AbstractMap.SimpleEntry(", key, value);
    return entry;
  }

  /** Null unless the class of that name is one of them. */
  static Value make(String name, Shape shape, String path, int depth) {
    Object made = newCollection(name);
    if (made == null) {
      return name.equals("java.util.Optional") ? makeOptional(shape, path, depth)
          : name.equals("java.util.Map$Entry") ? makeEntry(shape, path, depth)
                                               : null;
    }
    if (Types.isInstance(made, shape.type)) {
      return Values.remember(fill(made, shape, path, depth));
    }
    String list = fill(made, shape, path + ".elements", depth).variable;
    List<?> elements = (List<?>) made;
    return switch (name) {
      case "java.util.Iterator" ->
        Value.declare(Iterator.class, elements.iterator(), path, list + ".iterator()");
      case "java.util.ListIterator" ->
        Value.declare(ListIterator.class, elements.listIterator(), path, list + ".listIterator()");
      case "java.util.Enumeration" ->
        Value.declare(Enumeration.class, Collections.enumeration(elements), path,
            "java.util.Collections.enumeration(" + list + ")");
      default -> Value.declare(Stream.class, elements.stream(), path, list + ".stream()");
    };
  }
}
