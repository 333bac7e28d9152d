package jdk.internal.misc;

/** It has booted. */
final class VMModel {
  private static final int BOOTED = 4;

  static void initialize$() {}

  static int initLevel() {
    return BOOTED;
  }

  static boolean isBooted() {
    return true;
  }

  static String getSavedProperty(String key) {
    return key.equals("os.name") ? "Linux" : null;
  }

  static long getNanoTimeAdjustment(long seconds) {
    return (System.currentTimeMillis() - 1000 * seconds) * 1_000_000;
  }
}
