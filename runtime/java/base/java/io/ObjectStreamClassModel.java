package java.io;

import tine.machine.Failures;

final class ObjectStreamClassModel {
  static void initialize$() {
    throw Failures.unsupported("serialisation");
  }
}
