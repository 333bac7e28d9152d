package tine.driver;

import java.util.ArrayList;
import tine.machine.Calls;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/** A type, with its arguments if a generic signature gives them. */
final class Shape {
  /** Where type variables are declared: in a method's signature, or in the owner's class. */
  private record Scope(Shape owner, String method) {}

  final int type;
  /** The type variable that it stands for, or null. */
  final String variable;
  /** That variable is a class's, which can know little about its values. */
  final boolean isOpaque;
  private final String signature; // or null
  private final Scope scope;

  private Shape(int type, String signature, Scope scope, String variable, boolean isOpaque) {
    if (type == Metadata.MISSING || type == 0) {
      throw Failures.unsupported("an input whose class is missing, or is not in java.base");
    }
    this.type = type;
    this.signature = signature;
    this.scope = scope;
    this.variable = variable;
    this.isOpaque = isOpaque;
  }

  private Shape(int type, String signature, Scope scope) {
    this(type, signature, scope, null, false);
  }

  Shape(int type) {
    this(type, null, null);
  }

  private static String signatureOf(int type, int member) {
    return Text.of(Metadata.signature(type, member));
  }

  /** Where the type that starts there ends. */
  private static int end(String text, int start) {
    int at = start;
    char letter = text.charAt(at);
    while (letter == '[' || letter == '+' || letter == '-') {
      letter = text.charAt(++at);
    }
    if (letter == 'L' || letter == 'T') {
      for (int depth = 0; depth > 0 || letter != ';'; letter = text.charAt(++at)) {
        depth += letter == '<' ? 1 : letter == '>' ? -1 : 0;
      }
    }
    return at + 1;
  }

  /** The type of that index, among those between the first `open` and its `close`; or null. */
  private static String part(String text, char open, char close, int index) {
    int at = text == null ? 0 : text.indexOf(open) + 1;
    for (int i = 0; at > 0 && text.charAt(at) != close; i++) {
      int end = end(text, at);
      if (i == index) {
        return text.substring(at, end);
      }
      at = end;
    }
    return null;
  }

  /** Adds each variable's name and first bound, and gives where the declarations end. */
  private static int readVariables(String text, ArrayList<String> parts) {
    if (text == null || text.charAt(0) != '<') {
      return 0;
    }
    int at = 1;
    while (text.charAt(at) != '>') {
      int colon = text.indexOf(':', at);
      parts.add(text.substring(at, colon));
      int start = colon + (text.charAt(colon + 1) == ':' ? 2 : 1);
      at = end(text, start);
      parts.add(text.substring(start, at));
      while (text.charAt(at) == ':') {
        at = end(text, at + 1);
      }
    }
    return at + 1;
  }

  private static Shape variable(String name, Scope scope) {
    ArrayList<String> parts = new ArrayList<>();
    readVariables(scope.method, parts);
    int own = parts.size();
    if (!parts.contains(name)) {
      readVariables(signatureOf(scope.owner.type, Metadata.NONE), parts);
    }
    int at = parts.indexOf(name);
    Shape bound = parse(at < 0 ? "*" : parts.get(at + 1), scope);
    if (at < own) {
      return new Shape(bound.type, bound.signature, bound.scope, name, false);
    }
    Shape given = scope.owner.argument((at - own) / 2);
    Shape best = Machine.isSubtype(given.type, bound.type) ? given : bound;
    return new Shape(best.type, best.signature, best.scope,
        given.variable != null ? given.variable : name, true);
  }

  /** A wildcard stands for its bound, and so does a type variable that was given no type. */
  private static Shape parse(String text, Scope scope) {
    return switch (text == null ? '*' : text.charAt(0)) {
      case '*' -> new Shape(Types.numberOf(Object.class));
      case '+', '-' -> parse(text.substring(1), scope);
      case 'T' -> variable(text.substring(1, text.length() - 1), scope);
      case '[' ->
        new Shape(parse(text.substring(1), scope).type + Machine.ONE_DIMENSION, text, scope);
      default -> {
        int open = text.indexOf('<');
        String erased = open < 0 ? text : text.substring(0, open) + ";";
        yield new Shape(
            Machine.findClass(Text.bytes("[" + erased)) - Machine.ONE_DIMENSION, text, scope);
      }
    };
  }

  private static Shape refine(int erased, String text, Scope scope) {
    if (text == null || text.charAt(0) != 'T') {
      return new Shape(erased, text, scope);
    }
    Shape shape = parse(text, scope);
    return Machine.isSubtype(shape.type, erased) ? shape : new Shape(erased);
  }

  /** As its supertype, which is raw if it is not one. */
  private Shape as(int ancestor) {
    if (type == ancestor) {
      return this;
    }
    String text = signatureOf(type, Metadata.NONE);
    int at = readVariables(text, new ArrayList<>());
    for (int i = 0, each = Metadata.superclass(type); i == 0 || each != 0;
        each = Metadata.interfaceAt(type, i++)) {
      int end = text == null ? 0 : end(text, at);
      if (each != 0 && Machine.isSubtype(each, ancestor)) {
        return new Shape(each, text == null ? null : text.substring(at, end), new Scope(this, null))
            .as(ancestor);
      }
      at = end;
    }
    return new Shape(ancestor);
  }

  /** Of one of its methods or constructors. */
  Shape parameter(Calls callee, int index) {
    String text = signatureOf(callee.type, callee.member);
    // A signature leaves out the parameters that the compiler has added.
    return part(text, '(', ')', callee.count - 1) == null
        ? new Shape(callee.parameter(index))
        : refine(callee.parameter(index), part(text, '(', ')', index),
              new Scope(as(callee.type), text));
  }

  Shape result(Calls callee) {
    String text = signatureOf(callee.type, callee.member);
    int start = text == null ? 0 : text.indexOf(')') + 1;
    return text == null ? new Shape(callee.result())
                        : refine(callee.result(), text.substring(start, end(text, start)),
                              new Scope(as(callee.type), text));
  }

  Shape field(int owner, int member) {
    String text = signatureOf(owner, member);
    return refine(
        Metadata.memberType(owner, member), text, text == null ? null : new Scope(as(owner), null));
  }

  Shape element() {
    return refine(type - Machine.ONE_DIMENSION,
        signature == null || signature.charAt(0) != '[' ? null : signature.substring(1), scope);
  }

  Shape argument(int index) {
    return parse(part(signature, '<', '>', index), scope);
  }
}
