package jdk.internal.reflect;

final class ConstantPoolModel {
  static void initialize$() {}
}
