package tine.driver;

import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Comparator;
import java.util.GregorianCalendar;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.SimpleTimeZone;
import java.util.TimeZone;
import tine.machine.Failures;
import tine.machine.Inputs;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/**
 * Objects of the JDK that take more than one call to make, or that only a few samples stand for.
 */
final class Samples {
  private Samples() {}

  /** The boxes and the primitives are many, so they share one choice. */
  private static Class<?> chooseClass(int bound, String path) {
    boolean isAny = bound == Types.numberOf(Object.class);
    Class<?>[] classes = isAny && Inputs.choice(path + ".isNumber", 2) == 1
        ? new Class<?>[] {int.class, Integer.class, boolean.class, Boolean.class, char.class,
              Character.class, long.class, Long.class, double.class, Double.class, float.class,
              Float.class, short.class, Short.class, byte.class, Byte.class, void.class, Void.class}
        : new Class<?>[] {Types.mirror(bound), String.class, Integer.class, int[].class,
              String[].class, List.class, ArrayList.class, Map.Entry.class, Thread.State.class,
              Deprecated.class, IllegalStateException.class, Types.mirror(Names.tested())};
    ArrayList<Class<?>> choices = new ArrayList<>();
    for (Class<?> each : classes) {
      int type = Types.numberOf(each);
      if (each != Enum.class && !choices.contains(each) && (isAny || Machine.isSubtype(type, bound))
          && Names.isVisible(type)) {
        choices.add(each);
      }
    }
    for (int i = 0, each; Metadata.isUsers(bound) && choices.size() < classes.length
        && (each = Metadata.subclassAt(bound, i)) != 0;
        i++) {
      if (Names.isVisible(each)) {
        choices.add(Types.mirror(each));
      }
    }
    if (choices.isEmpty()) {
      throw Failures.unsupported("an input that is the Class of a private class");
    }
    return choices.get(Inputs.choice(path + ".class", choices.size()));
  }

  private static Value makeClass(int bound, String path) {
    Class<?> chosen = chooseClass(bound, path);
    return Value.declare(
        Class.class, chosen, path, Names.source(Types.numberOf(chosen)) + ".class");
  }

  private static Type parameterOf(String method, Class<?> erased) throws NoSuchMethodException {
    return List.class.getMethod(method, erased).getGenericParameterTypes()[0];
  }

  private static Value makeType(String kind, String path) throws NoSuchMethodException {
    String addAll = "java.util.List.class.getMethod(\"addAll\", "
        + "java.util.Collection.class).getGenericParameterTypes()[0]";
    return switch (kind) {
      case "ParameterizedType" ->
        Inputs.choice(path + ".hasWildcard", 2) == 0
            ? Value.declare(ParameterizedType.class, Thread.State.class.getGenericSuperclass(),
                  path,
                  "(java.lang.reflect.ParameterizedType) Thread.State.class.getGenericSuperclass()")
            : Value.declare(ParameterizedType.class,
                  parameterOf("addAll", java.util.Collection.class), path,
                  "(java.lang.reflect.ParameterizedType) " + addAll);
      case "TypeVariable" ->
        Value.declare(TypeVariable.class, List.class.getTypeParameters()[0], path,
            "java.util.List.class.getTypeParameters()[0]");
      case "WildcardType" ->
        Value.declare(WildcardType.class,
            ((ParameterizedType) parameterOf("addAll", java.util.Collection.class))
                .getActualTypeArguments()[0],
            path,
            "(java.lang.reflect.WildcardType) ((java.lang.reflect.ParameterizedType) " + addAll
                + ").getActualTypeArguments()[0]");
      default ->
        Value.declare(GenericArrayType.class, parameterOf("toArray", Object[].class), path,
            "(java.lang.reflect.GenericArrayType) java.util.List.class.getMethod(\"toArray\", "
                + "Object[].class).getGenericParameterTypes()[0]");
    };
  }

  private static Value makeMember(String kind, String path) throws ReflectiveOperationException {
    boolean isSecond = Inputs.choice(path + ".member", 2) == 1;
    return switch (kind) {
      case "Field" ->
        Value.declare(java.lang.reflect.Field.class,
            isSecond ? Integer.class.getField("MAX_VALUE")
                     : java.io.StreamTokenizer.class.getField("sval"),
            path,
            isSecond ? "Integer.class.getField(\"MAX_VALUE\")"
                     : "java.io.StreamTokenizer.class.getField(\"sval\")");
      case "Method" ->
        Value.declare(java.lang.reflect.Method.class,
            isSecond ? String.class.getMethod("valueOf", int.class)
                     : String.class.getMethod("length"),
            path,
            isSecond ? "String.class.getMethod(\"valueOf\", int.class)"
                     : "String.class.getMethod(\"length\")");
      default ->
        Value.declare(java.lang.reflect.Constructor.class,
            isSecond ? String.class.getConstructor(String.class) : Object.class.getConstructor(),
            path,
            isSecond ? "String.class.getConstructor(String.class)"
                     : "Object.class.getConstructor()");
    };
  }

  private static Value makeGroup(String path) {
    ThreadGroup group = new ThreadGroup("parent");
    Value value = Value.declare(ThreadGroup.class, group, path, "new ThreadGroup(\"parent\")");
    if (Inputs.choice(path + ".hasChild", 2) == 1) {
      new ThreadGroup(group, "child");
      Script.end("new ThreadGroup(" + value.variable + ", \"child\")", Script.STATEMENT);
    }
    return value;
  }

  private static Value makeZone(String path) {
    boolean isUtc = Inputs.choice(path + ".zone", 2) == 0;
    return Value.declare(TimeZone.class,
        isUtc ? new SimpleTimeZone(0, "UTC") : new SimpleTimeZone(-18_000_000, "GMT-05:00"), path,
        isUtc ? "new java.util.SimpleTimeZone(0, \"UTC\")"
              : "new java.util.SimpleTimeZone(-18_000_000, \"GMT-05:00\")");
  }

  /** Any time is costly to solve for, so most are a fixed one with a change to one field. */
  private static Value makeCalendar(String path) {
    String[] fields = {"ERA", "YEAR", "MONTH", null, null, "DATE", null, null, null, "AM_PM",
        "HOUR", null, "MINUTE", "SECOND", "MILLISECOND"};
    GregorianCalendar calendar = new GregorianCalendar(new SimpleTimeZone(0, "UTC"), Locale.US);
    Value value = Value.declare(GregorianCalendar.class, calendar, path,
        "new java.util.GregorianCalendar(new java.util.SimpleTimeZone(0, \"UTC\"), "
            + "java.util.Locale.US)");
    int kind = Inputs.choice(path + ".kind", 3);
    long time = kind == 2 ? Inputs.number(path + ".time", Types.LONG) : 1_000_000_000_000L;
    calendar.setTimeInMillis(time);
    Script.text(value.variable + ".setTimeInMillis(");
    Script.number(Types.LONG, time);
    Script.end(")", Script.STATEMENT);
    if (kind == 1) {
      int field = Inputs.choice(path + ".field", fields.length);
      Machine.assume(fields[field] != null);
      int amount = field == Calendar.ERA ? -1 : 1;
      calendar.add(field, amount);
      Script.end(value.variable + ".add(java.util.Calendar." + fields[field] + ", " + amount + ")",
          Script.STATEMENT);
    }
    return Values.remember(value);
  }

  /** It keeps the contract on any objects, and on nulls. Integers get their natural order. */
  private static Value makeComparator(Shape shape, String path) {
    if (shape.argument(0).type == Types.numberOf(String.class)) {
      return Value.declare(Comparator.class,
          Comparator.nullsFirst(Comparator.<String>naturalOrder()), path,
          "java.util.Comparator.nullsFirst(java.util.Comparator.<String>naturalOrder())");
    }
    return Value.declare(Comparator.class, Comparator.comparingInt(Objects::hashCode), path,
        "java.util.Comparator.comparingInt(java.util.Objects::hashCode)");
  }

  /** Null unless the class of that name is one of them. */
  static Value make(String name, Shape shape, String path) {
    String kind = name.substring(name.lastIndexOf('.') + 1);
    try {
      return switch (name) {
        case "java.lang.Class" -> makeClass(shape.argument(0).type, path);
        case "java.lang.reflect.ParameterizedType", "java.lang.reflect.TypeVariable",
            "java.lang.reflect.WildcardType", "java.lang.reflect.GenericArrayType" ->
          makeType(kind, path);
        case "java.lang.reflect.Field", "java.lang.reflect.Method",
            "java.lang.reflect.Constructor" ->
          makeMember(kind, path);
        case "java.lang.ClassLoader" ->
          Value.declare(ClassLoader.class, ClassLoader.getSystemClassLoader(), path,
              "ClassLoader.getSystemClassLoader()");
        case "java.lang.ThreadGroup" -> makeGroup(path);
        case "java.util.TimeZone" -> makeZone(path);
        case "java.util.Calendar", "java.util.GregorianCalendar" -> makeCalendar(path);
        case "java.util.Comparator" -> makeComparator(shape, path);
        default -> null;
      };
    } catch (ReflectiveOperationException missing) {
      throw Failures.unsupported("an input of type " + name + ", whose sample the JDK lacks");
    }
  }
}
