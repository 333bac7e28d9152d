package java.net;

import tine.machine.Failures;

final class SocketImplModel {
  static void initialize$() {
    throw Failures.unsupported("a socket");
  }
}
