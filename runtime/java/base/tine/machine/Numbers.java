package tine.machine;

/** The floating-point functions that the JDK leaves to C. */
public final class Numbers {
  private Numbers() {}

  // In the order of src/frontends/jvm/builtins.c.
  public static final int SIN = 0;
  public static final int COS = 1;
  public static final int TAN = 2;
  public static final int ASIN = 3;
  public static final int ACOS = 4;
  public static final int ATAN = 5;
  public static final int LOG = 6;
  public static final int LOG10 = 7;
  public static final int SINH = 8;
  public static final int COSH = 9;
  public static final int TANH = 10;
  public static final int EXPM1 = 11;
  public static final int LOG1P = 12;
  public static final int ATAN2 = 13;
  public static final int REMAINDER = 14;
  private static final int FMOD = 15;

  /** One value that it can have. The others are lost. */
  public static double settled(double value, String why) {
    long bits = Machine.asBits(value);
    return Machine.isSymbolic(bits) ? Machine.asDouble(Machine.settle(bits, Strings.forEngine(why)))
                                    : value;
  }

  /** Before it is written in decimal. Each value that is written as a word has a path. */
  public static double settledUnlessOdd(double value) {
    if (value == 0 || !Double.isFinite(value)) {
      return Double.isNaN(value) ? Double.NaN
                                 : Math.copySign(value == 0 ? 0 : Double.POSITIVE_INFINITY,
                                       Machine.asBits(value) < 0 ? -1.0 : 1.0);
    }
    return settled(value, "a symbolic floating-point number is written in decimal");
  }

  public static void noteInexact() {
    Failures.unpredictable("the last bit of a function of Math may differ on the JVM");
  }

  /** The logarithms of BigInteger do not show in its results. */
  private static boolean estimatesSize() {
    for (int depth = 1; depth <= 4; depth++) {
      if (Machine.callerType(depth) == Types.numberOf(java.math.BigInteger.class)) {
        return true;
      }
    }
    return false;
  }

  public static double apply(int function, double a, double b) {
    String why = "a function of Math gets a symbolic number";
    if (function < REMAINDER && !(function == LOG && estimatesSize())) {
      noteInexact();
    }
    return Machine.math(function, settled(a, why), settled(b, why));
  }

  static double remainder(double a, double b) {
    return apply(FMOD, a, b);
  }

  static float remainder(float a, float b) {
    return (float) apply(FMOD, a, b);
  }
}
