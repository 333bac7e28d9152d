package java.util;

import tine.machine.Failures;

final class ServiceLoaderModel {
  static void initialize$() {
    throw Failures.unsupported("a service");
  }
}
