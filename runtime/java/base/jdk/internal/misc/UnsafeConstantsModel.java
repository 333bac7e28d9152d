package jdk.internal.misc;

final class UnsafeConstantsModel {
  static int ADDRESS_SIZE0;
  static int PAGE_SIZE;
  static boolean UNALIGNED_ACCESS;

  static void initialize$() {
    ADDRESS_SIZE0 = 8;
    PAGE_SIZE = 4096;
    UNALIGNED_ACCESS = true;
  }
}
