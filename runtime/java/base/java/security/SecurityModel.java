package java.security;

import tine.machine.Failures;

final class SecurityModel {
  static void initialize$() {
    throw Failures.unsupported("a security provider");
  }
}
