package tine.driver;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashMap;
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

  private static HashMap<String, Integer> bindings;

  /** A member that gives an object, or with Metadata.NONE a type that stands for another. */
  private record Maker(int type, int member) {}

  /** Which subclasses are made. Each includes those before it. */
  private enum Reach { VISIBLE, NAMED, LOCAL }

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
    return (Metadata.modifiers(type) & (Modifier.ABSTRACT | Metadata.ENUM)) == 0;
  }

  private static boolean isLocal(int type) {
    return Metadata.enclosing(type, 0) != null;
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

  /** The constants and the factory methods of `home` that give the type. */
  private static void addStatics(ArrayList<Maker> makers, int type, int home) {
    boolean isEnum = (Metadata.modifiers(type) & Metadata.ENUM) != 0;
    for (int first = 0; first < (isEnum || home != type ? 1 : 2); first++) {
      for (int member = first, flags;
          (flags = Metadata.memberFlags(home, member)) != Metadata.MISSING; member += 2) {
        if (isEnum ? (flags & Metadata.ENUM) != 0
                   : Modifier.isStatic(flags) && Metadata.memberType(home, member) == type
                    && Names.mayUse(home, flags)) {
          makers.add(new Maker(home, member));
        }
      }
    }
  }

  private static void addSubclasses(ArrayList<Maker> makers, int type, Reach reach) {
    for (int i = 0, subclass; (subclass = Metadata.subclassAt(type, i)) != 0; i++) {
      boolean isEnum = Metadata.superclass(subclass) == Types.numberOf(Enum.class);
      if ((isEnum || isConcrete(subclass))
          && (reach == Reach.VISIBLE ? Names.isVisible(subclass)
                                     : reach == Reach.LOCAL || !isLocal(subclass))) {
        makers.add(new Maker(subclass, Metadata.NONE));
      }
    }
  }

  private static ArrayList<Maker> list(Shape shape, int depth, boolean isExact) {
    int type = shape.type;
    ArrayList<Maker> makers = new ArrayList<>();
    String recipes =
        Metadata.isUsers(type) ? null : Recipes.of(Names.binary(type), depth > 0 || shape.isOpaque);
    if (recipes != null) {
      for (String recipe : recipes.split(" ")) {
        makers.add(read(recipe));
      }
      if (type == Types.numberOf(Object.class) && depth == 0 && !shape.isOpaque
          && Values.receiver != null) {
        makers.add(new Maker(Names.tested(), Metadata.NONE));
      }
      return makers;
    }
    int modifiers = Metadata.modifiers(type);
    boolean isOpen = Modifier.isAbstract(modifiers) && (modifiers & Metadata.ENUM) == 0;
    addConstructors(makers, type, true);
    if (makers.isEmpty()) {
      addStatics(makers, type, type);
    }
    if (isOpen && Metadata.outer(type) != 0) {
      addStatics(makers, type, Metadata.outer(type));
    }
    if (makers.isEmpty() && Metadata.isUsers(type)) {
      addConstructors(makers, type, false);
    }
    if (isOpen || !isExact && (modifiers & (Modifier.FINAL | Metadata.ENUM)) == 0) {
      int before = makers.size();
      addSubclasses(makers, type, Names.isVisible(type) ? Reach.VISIBLE : Reach.NAMED);
      if (isOpen && makers.size() == before) {
        addSubclasses(makers, type, Reach.NAMED);
      }
      if (makers.isEmpty()) {
        addSubclasses(makers, type, Reach.LOCAL);
      }
    }
    return makers;
  }

  private static boolean overrides(int subclass, Calls method) {
    String descriptor = Text.of(Metadata.descriptor(method.type, method.member));
    for (int type = subclass; type != 0 && type != method.type; type = Metadata.superclass(type)) {
      if (Metadata.find(type, true, method.name(), descriptor) != Metadata.NONE) {
        return true;
      }
    }
    return false;
  }

  /** Not of a subclass that has its own method in place of this one, unless all have. */
  static Value makeReceiver(Shape shape, Calls method) {
    ArrayList<Maker> all = list(shape, 0, true);
    ArrayList<Maker> makers = new ArrayList<>();
    for (Maker maker : all) {
      if (maker.member != Metadata.NONE || Modifier.isAbstract(method.flags)
          || !overrides(maker.type, method)) {
        makers.add(maker);
      }
    }
    return choose(makers.isEmpty() ? all : makers, shape, "this", 0);
  }

  /** If it is exact, a subclass is chosen only where the class itself has no objects. */
  static Value make(Shape shape, String path, int depth, boolean isExact) {
    return choose(list(shape, depth, isExact), shape, path, depth);
  }

  /** A type variable stands for one class in all of a path's inputs. */
  private static int chooseFor(String variable, int count) {
    bindings = bindings == null ? new HashMap<>() : bindings;
    if (!bindings.containsKey(variable)) {
      bindings.put(variable, Inputs.choice(variable + ".maker", count));
    }
    return bindings.get(variable);
  }

  private static Value choose(ArrayList<Maker> makers, Shape shape, String path, int depth) {
    if (shape.variable != null && shape.type == Types.numberOf(Comparable.class)) {
      Class<?> bound = chooseFor(shape.variable, 2) == 0 ? String.class : Integer.class;
      return Values.makeNew(new Shape(Types.numberOf(bound)), path, depth + 1);
    }
    if (makers.isEmpty()) {
      throw Failures.unsupported(
          "an input of type " + Names.binary(shape.type) + ", which the driver cannot make");
    }
    if (makers.size() > MOST) {
      Failures.noteFixed("java_makers");
    }
    String kind = Metadata.isUsers(shape.type) || Metadata.isUsers(makers.get(0).type)
        ? ""
        : Types.mirror(shape.type).getSimpleName();
    boolean isBound = shape.variable != null && shape.type == Types.numberOf(Object.class)
        && (depth > 0 || shape.isOpaque);
    Maker maker = !isBound
        ? makers.get(Inputs.choice(path + ".maker" + kind, Math.min(makers.size(), MOST)))
        : depth == 0 && Inputs.choice(path + ".isPlain", 2) == 1
        ? read("java/lang/Object.<init>()V")
        : makers.get(chooseFor(shape.variable, makers.size()));
    if (maker.member == Metadata.NONE) {
      return Metadata.isUsers(maker.type)
          ? make(new Shape(maker.type), path + "." + Types.mirror(maker.type).getSimpleName(),
                depth, true)
          : Values.makeNew(new Shape(maker.type), path, depth + 1);
    }
    return maker.member % 2 == 0 ? constant(maker, path)
                                 : call(new Calls(maker.type, maker.member), shape, path, depth);
  }

  private static Value constant(Maker field, String path) {
    Types.initialize(field.type);
    Object object = Machine.loadReference(
        Machine.statics(), 8 * Metadata.memberNumber(field.type, field.member), Machine.PLAIN);
    Machine.assume(object != null);
    String name = Text.of(Metadata.memberName(field.type, field.member));
    Value value = Value.declare(Metadata.memberType(field.type, field.member), object, path);
    Script.end(Names.isVisible(field.type) ? Names.source(field.type) + "." + name
                                           : "(" + Names.source(value.type) + ") reflectField(\""
                + Names.binary(field.type) + "\", \"" + name + "\").get(null)",
        Script.STATEMENT);
    return value;
  }

  private static Value call(Calls callee, Shape shape, String path, int depth) {
    boolean isOverwritten = callee.isConstructor && Promises.areAllInputs(callee.type);
    Value[] arguments = new Value[callee.count];
    for (int i = 0; i < arguments.length; i++) {
      String own = callee.count == 1 && !Metadata.isUsers(callee.type)
          ? path + ".value"
          : path + "." + Invocation.parameterName(callee, i);
      boolean isCaptured = i == 0 && Invocation.takesOuter(callee) || isLocal(callee.type);
      arguments[i] = isOverwritten && !isCaptured
          ? Value.blank(callee.parameter(i))
          : Values.make(shape.parameter(callee, i), own, depth + 1,
                Metadata.isUsers(callee.type) && !isCaptured);
    }
    Invocation invocation = new Invocation(callee, null, arguments);
    Object object = invocation.runOrDrop();
    Machine.assume(object != null);
    Value value = Value.declare(callee.result(), object, path);
    Script.text(invocation.isDirect() || value.type == Types.numberOf(Object.class)
            ? ""
            : "(" + Names.source(value.type) + ") ");
    invocation.write();
    Script.end("", Script.STATEMENT);
    if (Metadata.isUsers(callee.type)) {
      Values.remember(value);
      if (callee.isConstructor) {
        Promises.open(value, shape, path, depth);
      }
      Histories.extend(value, shape, path, depth);
    }
    return value;
  }
}
