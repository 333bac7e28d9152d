package tine.driver;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import tine.machine.Calls;
import tine.machine.Failures;
import tine.machine.Inputs;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/** Makes an object as a caller could: by a constructor, a factory method or a constant. */
final class Makers {
  private Makers() {}

  private static final int MOST = 64;

  /** A member that gives an object, or with Metadata.NONE a type that stands for another. */
  private record Maker(int type, int member) {}

  /** For classes of the JDK. A recipe is a class, and then any member with its descriptor. */
  private static String recipes(String name, int depth) {
    return switch (name) {
      case "java.lang.Object" ->
        depth > 0 ? "java/lang/String java/lang/Integer"
                  : "java/lang/String java/lang/Integer java/lang/Object.<init>()V java/lang/Long "
                + "java/lang/Double java/lang/Boolean java/lang/Character [I";
      case "java.lang.Comparable", "java.io.Serializable" -> "java/lang/String";
      case "java.lang.CharSequence" ->
        depth > 0 ? "java/lang/String" : "java/lang/String java/lang/StringBuilder";
      case "java.lang.Number" ->
        "java/lang/Integer java/lang/Double java/lang/Long java/lang/Float";
      case "java.lang.Boolean" -> "java/lang/Boolean.valueOf(Z)Ljava/lang/Boolean;";
      case "java.lang.Byte" -> "java/lang/Byte.valueOf(B)Ljava/lang/Byte;";
      case "java.lang.Character" -> "java/lang/Character.valueOf(C)Ljava/lang/Character;";
      case "java.lang.Short" -> "java/lang/Short.valueOf(S)Ljava/lang/Short;";
      case "java.lang.Integer" -> "java/lang/Integer.valueOf(I)Ljava/lang/Integer;";
      case "java.lang.Long" -> "java/lang/Long.valueOf(J)Ljava/lang/Long;";
      case "java.lang.Float" -> "java/lang/Float.valueOf(F)Ljava/lang/Float;";
      case "java.lang.Double" -> "java/lang/Double.valueOf(D)Ljava/lang/Double;";
      case "java.lang.StringBuilder", "java.lang.Appendable" ->
        "java/lang/StringBuilder.<init>(Ljava/lang/String;)V";
      case "java.lang.StringBuffer" -> "java/lang/StringBuffer.<init>(Ljava/lang/String;)V";
      case "java.lang.Throwable", "java.lang.Exception" ->
        "java/lang/Exception.<init>(Ljava/lang/String;)V";
      case "java.lang.Class", "java.lang.reflect.Type" ->
        "java/lang/Integer.TYPE java/lang/Boolean.TYPE java/lang/Double.TYPE java/lang/Void.TYPE";
      case "java.math.BigInteger" -> "java/math/BigInteger.valueOf(J)Ljava/math/BigInteger;";
      case "java.math.BigDecimal" -> "java/math/BigDecimal.valueOf(J)Ljava/math/BigDecimal;";
      case "java.io.Reader" -> "java/io/StringReader.<init>(Ljava/lang/String;)V";
      case "java.io.Writer" -> "java/io/StringWriter.<init>()V";
      case "java.io.InputStream" -> "java/io/ByteArrayInputStream.<init>([B)V";
      case "java.io.OutputStream" -> "java/io/ByteArrayOutputStream.<init>()V";
      case "java.nio.ByteBuffer" -> "java/nio/ByteBuffer.wrap([B)Ljava/nio/ByteBuffer;";
      case "java.nio.charset.Charset" ->
        "java/nio/charset/StandardCharsets.UTF_8 java/nio/charset/StandardCharsets.ISO_8859_1";
      case "java.util.Locale" -> "java/util/Locale.US java/util/Locale.ROOT";
      case "java.util.Date" -> "java/util/Date.<init>(J)V";
      case "java.util.Random" -> "java/util/Random.<init>(J)V";
      default -> null;
    };
  }

  private static Maker read(String recipe) {
    int dot = recipe.indexOf('.');
    int type = Machine.findClass(Text.bytes(dot < 0 ? recipe : recipe.substring(0, dot)));
    int open = recipe.indexOf('(');
    if (dot < 0) {
      return new Maker(type, Metadata.NONE);
    }
    return new Maker(type,
        open < 0
            ? Metadata.find(type, false, recipe.substring(dot + 1), null)
            : Metadata.find(type, true, recipe.substring(dot + 1, open), recipe.substring(open)));
  }

  private static boolean isConcrete(int type) {
    return (Metadata.modifiers(type) & (Modifier.ABSTRACT | Metadata.ENUM)) == 0
        && Metadata.enclosing(type, 0) == null;
  }

  private static void addConstructors(ArrayList<Maker> makers, int type, boolean mustBeVisible) {
    for (int member = 1, flags;
        isConcrete(type) && (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING;
        member += 2) {
      boolean mayUse = mustBeVisible
          ? Names.mayUse(type, flags) && (Modifier.isPublic(flags) || !hasPublicConstructor(type))
          : (flags & Metadata.SYNTHETIC) == 0;
      if (mayUse && isConstructor(type, member)) {
        makers.add(new Maker(type, member));
      }
    }
  }

  private static boolean isConstructor(int type, int member) {
    return Text.of(Metadata.memberName(type, member)).equals("<init>");
  }

  private static boolean hasPublicConstructor(int type) {
    for (int member = 1, flags; (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING;
        member += 2) {
      if (Modifier.isPublic(flags) && isConstructor(type, member)) {
        return true;
      }
    }
    return false;
  }

  /** Its constants, and its factory methods. */
  private static void addStatics(ArrayList<Maker> makers, int type) {
    boolean isEnum = (Metadata.modifiers(type) & Metadata.ENUM) != 0;
    for (int first = 0; first < (isEnum ? 1 : 2); first++) {
      for (int member = first, flags;
          (flags = Metadata.memberFlags(type, member)) != Metadata.MISSING; member += 2) {
        if (isEnum ? (flags & Metadata.ENUM) != 0
                   : Modifier.isStatic(flags) && Names.mayUse(type, flags)
                    && Metadata.memberType(type, member) == type) {
          makers.add(new Maker(type, member));
        }
      }
    }
  }

  private static ArrayList<Maker> list(int type, int depth, boolean isExact) {
    ArrayList<Maker> makers = new ArrayList<>();
    String recipes = Metadata.isUsers(type) ? null : recipes(Names.binary(type), depth);
    if (recipes != null) {
      for (String recipe : recipes.split(" ")) {
        makers.add(read(recipe));
      }
      return makers;
    }
    addConstructors(makers, type, true);
    if (makers.isEmpty()) {
      addStatics(makers, type);
    }
    if (makers.isEmpty() && Metadata.isUsers(type)) {
      addConstructors(makers, type, false);
    }
    boolean hasSubclasses = (Metadata.modifiers(type) & (Modifier.FINAL | Metadata.ENUM)) == 0
        && (makers.isEmpty() || !isExact);
    for (int i = 0, subclass; hasSubclasses && (subclass = Metadata.subclassAt(type, i)) != 0;
        i++) {
      if (isConcrete(subclass) && (Names.isVisible(subclass) || !Names.isVisible(type))) {
        makers.add(new Maker(subclass, Metadata.NONE));
      }
    }
    return makers;
  }

  static Value make(Shape shape, String path, int depth) {
    return make(shape.type, path, depth, false);
  }

  /** If it is exact, a subclass is chosen only where the class itself has no objects. */
  static Value make(int type, String path, int depth, boolean isExact) {
    ArrayList<Maker> makers = list(type, depth, isExact);
    if (makers.isEmpty()) {
      throw Failures.unsupported(
          "an input of type " + Names.binary(type) + ", which the driver cannot make");
    }
    if (makers.size() > MOST) {
      Failures.noteFixed("java_makers");
    }
    Maker maker = makers.get(Inputs.choice(path + ".maker", Math.min(makers.size(), MOST)));
    if (maker.member == Metadata.NONE) {
      return Metadata.isUsers(maker.type)
          ? make(maker.type, path + "." + Types.mirror(maker.type).getSimpleName(), depth, true)
          : Values.makeNew(new Shape(maker.type, null), path, depth + 1);
    }
    return maker.member % 2 == 0 ? constant(maker, path)
                                 : call(new Calls(maker.type, maker.member), path, depth);
  }

  private static Value constant(Maker field, String path) {
    Types.initialize(field.type);
    Object object = Machine.loadReference(
        Machine.statics(), 8 * Metadata.memberNumber(field.type, field.member), Machine.PLAIN);
    Machine.assume(object != null);
    String name = Text.of(Metadata.memberName(field.type, field.member));
    Value value = Value.declare(Metadata.memberType(field.type, field.member), object, path);
    Script.end(Names.isVisible(field.type)
            ? Names.source(field.type) + "." + name
            : "reflectField(\"" + Names.binary(field.type) + "\", \"" + name + "\").get(null)",
        Script.STATEMENT);
    return value;
  }

  /** Inputs that it refuses are no inputs of the method under test. */
  private static Value call(Calls callee, String path, int depth) {
    boolean isOverwritten = callee.isConstructor && Promises.areAllInputs(callee.type);
    Value[] arguments = new Value[callee.count];
    for (int i = 0; i < arguments.length; i++) {
      String own = callee.count == 1 && !Metadata.isUsers(callee.type)
          ? path + ".value"
          : path + "." + Invocation.parameterName(callee, i);
      arguments[i] = isOverwritten
          ? Value.blank(callee.parameter(i))
          : Values.make(Shape.parameter(callee, i), own, depth + 1, Metadata.isUsers(callee.type));
    }
    Invocation invocation = new Invocation(callee, null, arguments);
    Object object = null;
    try {
      object = invocation.run();
    } catch (Throwable refusal) {
      Machine.assume(false);
    }
    Machine.assume(object != null);
    Value value = Value.declare(callee.result(), object, path);
    Script.text(invocation.isDirect() ? "" : "(" + Names.source(value.type) + ") ");
    invocation.write();
    Script.end("", Script.STATEMENT);
    if (Metadata.isUsers(callee.type)) {
      Values.remember(value);
    }
    if (Metadata.isUsers(callee.type) && callee.isConstructor) {
      Promises.open(value, path, depth);
    }
    return value;
  }
}
