package java.lang;

import tine.machine.Boxes;
import tine.machine.Machine;

final class CharacterModel {
  CharacterModel(char value) {}

  private static native Character real$valueOf(char value);

  static Character valueOf(char value) {
    return Machine.isSymbolic(value) ? (Character) (Object) Boxes.share(new CharacterModel(value))
                                     : real$valueOf(value);
  }
}
