package tine;

import tine.driver.Script;
import tine.machine.Inputs;
import tine.machine.Machine;
import tine.machine.Types;

/** In the engine, each value is a new input. */
final class TineModel {
  static long number(String name, int type) {
    long bits = Inputs.number(name, type);
    Script.number(type, bits);
    Script.end("", Script.GIVEN);
    return bits;
  }

  private static <T> T given(T value) {
    Script.literal(value);
    Script.end("", Script.GIVEN);
    return value;
  }

  static String anyString(String name) {
    return anyString(name, Inputs.longestString);
  }

  static String anyString(String name, int longest) {
    return given(Inputs.string(name, longest));
  }

  static byte[] anyBytes(String name, int most) {
    return given((byte[]) Inputs.array(name, Types.BYTES, most));
  }

  static int[] anyInts(String name, int most) {
    return given((int[]) Inputs.array(name, Types.INT + Machine.ONE_DIMENSION, most));
  }

  static void assume(boolean condition) {
    Machine.assume(condition);
  }
}
