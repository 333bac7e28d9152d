package sun.security.jca;

import tine.machine.Failures;

final class ProvidersModel {
  static void initialize$() {
    throw Failures.unsupported("a security provider");
  }
}
