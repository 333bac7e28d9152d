package jdk.internal.loader;

import tine.machine.Failures;

final class ClassLoadersModel {
  static void initialize$() {
    throw Failures.unsupported("a class loader of the JDK");
  }
}
