package java.lang.reflect;

import tine.machine.Failures;

/** Whether a class file has the names depends on an option of the compiler. */
final class ParameterModel {
  String getName() {
    throw Failures.unsupported("the name of a parameter");
  }

  boolean isNamePresent() {
    throw Failures.unsupported("the name of a parameter");
  }
}
