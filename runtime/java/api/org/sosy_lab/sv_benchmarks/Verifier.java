package org.sosy_lab.sv_benchmarks;

import tine.Tine;

/** The inputs of SV-COMP's tasks. It takes the place of a task's own copy. */
public final class Verifier {
  public static void assume(boolean condition) {
    Tine.assume(condition);
  }

  public static boolean nondetBoolean() {
    return Tine.anyBoolean("boolean");
  }

  public static byte nondetByte() {
    return Tine.anyByte("byte");
  }

  public static char nondetChar() {
    return Tine.anyChar("char");
  }

  public static short nondetShort() {
    return Tine.anyShort("short");
  }

  public static int nondetInt() {
    return Tine.anyInt("int");
  }

  public static long nondetLong() {
    return Tine.anyLong("long");
  }

  public static float nondetFloat() {
    return Tine.anyFloat("float");
  }

  public static double nondetDouble() {
    return Tine.anyDouble("double");
  }

  public static String nondetString() {
    return Tine.anyString("string");
  }

  public static <T> T nondetObject(Class<T> type, ObjectFactory<T> factory) {
    return factory.createObject();
  }
}
