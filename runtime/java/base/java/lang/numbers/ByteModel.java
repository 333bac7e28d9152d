package java.lang;

import tine.machine.Boxes;
import tine.machine.Machine;

final class ByteModel {
  ByteModel(byte value) {}

  private static native Byte real$valueOf(byte value);

  static Byte valueOf(byte value) {
    return Machine.isSymbolic(value) ? (Byte) (Object) Boxes.share(new ByteModel(value))
                                     : real$valueOf(value);
  }
}
