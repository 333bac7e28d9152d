package java.lang.reflect;

import tine.machine.Failures;

final class ProxyModel {
  static void initialize$() {
    throw Failures.unsupported("a proxy class");
  }
}
