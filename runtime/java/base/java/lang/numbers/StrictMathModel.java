package java.lang;

import tine.machine.Machine;
import tine.machine.Numbers;

final class StrictMathModel {
  static double sqrt(double a) {
    return Machine.squareRoot(a);
  }

  static double atan2(double a, double b) {
    return Numbers.apply(Numbers.ATAN2, a, b);
  }

  static double IEEEremainder(double a, double b) {
    return Numbers.apply(Numbers.REMAINDER, a, b);
  }

  static double sin(double a) {
    return Numbers.apply(Numbers.SIN, a, 0);
  }

  static double cos(double a) {
    return Numbers.apply(Numbers.COS, a, 0);
  }

  static double tan(double a) {
    return Numbers.apply(Numbers.TAN, a, 0);
  }

  static double asin(double a) {
    return Numbers.apply(Numbers.ASIN, a, 0);
  }

  static double acos(double a) {
    return Numbers.apply(Numbers.ACOS, a, 0);
  }

  static double atan(double a) {
    return Numbers.apply(Numbers.ATAN, a, 0);
  }

  static double log(double a) {
    return Numbers.apply(Numbers.LOG, a, 0);
  }

  static double log10(double a) {
    return Numbers.apply(Numbers.LOG10, a, 0);
  }

  static double sinh(double a) {
    return Numbers.apply(Numbers.SINH, a, 0);
  }

  static double cosh(double a) {
    return Numbers.apply(Numbers.COSH, a, 0);
  }

  static double tanh(double a) {
    return Numbers.apply(Numbers.TANH, a, 0);
  }

  static double expm1(double a) {
    return Numbers.apply(Numbers.EXPM1, a, 0);
  }

  static double log1p(double a) {
    return Numbers.apply(Numbers.LOG1P, a, 0);
  }
}
