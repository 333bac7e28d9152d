package java.lang;

import tine.machine.Boxes;
import tine.machine.Machine;

final class ShortModel {
  ShortModel(short value) {}

  private static native Short real$valueOf(short value);

  static Short valueOf(short value) {
    return Machine.isSymbolic(value) ? (Short) (Object) Boxes.share(new ShortModel(value))
                                     : real$valueOf(value);
  }
}
