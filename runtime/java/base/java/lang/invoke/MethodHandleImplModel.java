package java.lang.invoke;

import tine.machine.Failures;

final class MethodHandleImplModel {
  static void initialize$() {
    throw Failures.unsupported("a method handle");
  }
}
