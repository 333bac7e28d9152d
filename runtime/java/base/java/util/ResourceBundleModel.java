package java.util;

import tine.machine.Failures;

final class ResourceBundleModel {
  static void initialize$() {
    throw Failures.unsupported("a resource bundle");
  }
}
