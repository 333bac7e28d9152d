package jdk.internal.loader;

import tine.machine.Failures;

final class BootLoaderModel {
  static void initialize$() {
    throw Failures.unsupported("a native library or a resource of the JDK");
  }
}
