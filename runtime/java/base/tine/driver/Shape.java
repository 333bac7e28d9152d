package tine.driver;

import java.util.ArrayList;
import tine.machine.Calls;
import tine.machine.Failures;
import tine.machine.Machine;
import tine.machine.Metadata;
import tine.machine.Types;

/** A type, with its arguments if a generic signature gives them. */
final class Shape {
  final int type;
  private final String signature; // or null

  Shape(int type, String signature) {
    if (type == Metadata.MISSING || type == 0) {
      throw Failures.unsupported("an input whose class is missing, or is not in java.base");
    }
    this.type = type;
    this.signature = signature;
  }

  static Shape of(Class<?> type) {
    return new Shape(Types.numberOf(type), null);
  }

  /** Where the type that starts there ends. */
  private static int end(String text, int start) {
    int at = start;
    while ("[+-".indexOf(text.charAt(at)) >= 0) {
      at++;
    }
    if ("LT".indexOf(text.charAt(at)) >= 0) {
      for (int depth = 0; depth > 0 || text.charAt(at) != ';'; at++) {
        depth += text.charAt(at) == '<' ? 1 : text.charAt(at) == '>' ? -1 : 0;
      }
    }
    return at + 1;
  }

  /** The types between the first `open` and its `close`. */
  private static ArrayList<String> split(String text, char open, char close) {
    ArrayList<String> parts = new ArrayList<>();
    for (int at = text == null ? 0 : text.indexOf(open) + 1; at > 0 && text.charAt(at) != close;
        at = end(text, at)) {
      parts.add(text.substring(at, end(text, at)));
    }
    return parts;
  }

  static Shape parameter(Calls callee, int index) {
    ArrayList<String> all =
        split(Text.of(Metadata.signature(callee.type, callee.member)), '(', ')');
    return new Shape(callee.parameter(index), all.size() == callee.count ? all.get(index) : null);
  }

  Shape element() {
    return new Shape(type - Machine.ONE_DIMENSION,
        signature == null || signature.charAt(0) != '[' ? null : signature.substring(1));
  }

  /** A wildcard stands for its bound, and a type variable for Object. */
  Shape argument(int index) {
    ArrayList<String> all = split(signature, '<', '>');
    String own = index < all.size() ? all.get(index) : "*";
    own = "+-".indexOf(own.charAt(0)) >= 0 ? own.substring(1) : own;
    int dimensions = 0;
    while (own.charAt(dimensions) == '[') {
      dimensions++;
    }
    if ("*T".indexOf(own.charAt(dimensions)) >= 0) {
      return new Shape(Types.numberOf(Object.class) + dimensions * Machine.ONE_DIMENSION, null);
    }
    String erased = own.indexOf('<') < 0 ? own : own.substring(0, own.indexOf('<')) + ";";
    return new Shape(Machine.findClass(Text.bytes("[" + erased)) - Machine.ONE_DIMENSION, own);
  }
}
