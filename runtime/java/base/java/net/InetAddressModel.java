package java.net;

import tine.machine.Failures;

final class InetAddressModel {
  static void initialize$() {
    throw Failures.unsupported("a network address");
  }
}
