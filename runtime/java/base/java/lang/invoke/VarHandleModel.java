package java.lang.invoke;

final class VarHandleModel {
  static void initialize$() {}

  static void fullFence() {}

  static void acquireFence() {}

  static void releaseFence() {}

  static void loadLoadFence() {}

  static void storeStoreFence() {}
}
