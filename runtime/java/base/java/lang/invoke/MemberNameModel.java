package java.lang.invoke;

import tine.machine.Failures;

final class MemberNameModel {
  static void initialize$() {
    throw Failures.unsupported("a method handle");
  }
}
