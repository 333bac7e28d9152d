package java.lang;

import tine.machine.Machine;
import tine.machine.Numbers;

/** These do not fork. The JVM has its own code for the last two. */
final class MathModel {
  static int abs(int a) {
    return Machine.choose(a < 0, -a, a);
  }

  static long abs(long a) {
    return Machine.choose(a < 0, -a, a);
  }

  static float abs(float a) {
    return Machine.asFloat(Machine.asBits(a) & Integer.MAX_VALUE);
  }

  static double abs(double a) {
    return Machine.asDouble(Machine.asBits(a) & Long.MAX_VALUE);
  }

  static double sqrt(double a) {
    return Machine.squareRoot(a);
  }

  static double exp(double a) {
    Numbers.noteInexact();
    return StrictMath.exp(a);
  }

  static double pow(double a, double b) {
    if (Machine.surely(b == 2)) {
      return a * a;
    }
    Numbers.noteInexact();
    return StrictMath.pow(a, b);
  }
}
