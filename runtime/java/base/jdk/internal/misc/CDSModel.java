package jdk.internal.misc;

final class CDSModel {
  static void initialize$() {}

  static void initializeFromArchive(Class<?> type) {}

  /** The order of Set.of and Map.of comes from it. */
  static long getRandomSeedForDumping() {
    return 1;
  }
}
