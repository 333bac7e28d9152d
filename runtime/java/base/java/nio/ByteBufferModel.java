package java.nio;

import tine.machine.Failures;

final class ByteBufferModel {
  static ByteBuffer allocateDirect(int capacity) {
    throw Failures.unsupported("a direct buffer");
  }
}
