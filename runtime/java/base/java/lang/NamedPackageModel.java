package java.lang;

import tine.machine.Failures;

final class NamedPackageModel {
  String name;

  Module module() {
    throw Failures.unsupported("a module");
  }
}
