package java.lang;

import tine.machine.Elements;
import tine.machine.Failures;
import tine.machine.Machine;

/** Whole ranges are copied at once. */
final class StringUTF16Model {
  static native void checkBoundsOffCount(int start, int count, byte[] units);

  static boolean isBigEndian() {
    return false;
  }

  /** The JVM has room for twice as many, if they fit Latin-1. */
  static byte[] newBytesFor(int count) {
    if (count < 0) {
      throw new NegativeArraySizeException(Integer.toString(count));
    }
    if (count > StringUTF16.MAX_LENGTH) {
      throw Failures.unsupported("a string of over a billion characters");
    }
    return new byte[count << 1];
  }

  static char getChar(byte[] units, int index) {
    return Text.unit(units, index);
  }

  static void putChar(byte[] units, int index, int unit) {
    Text.put(units, index, unit);
  }

  static int compareValues(byte[] units, byte[] other, int count, int otherCount) {
    return Text.compare(units, other, count, otherCount);
  }

  private static native int real$compareToCI(byte[] units, byte[] other);

  /** Beside a string that fits Latin-1, the JVM takes a surrogate pair as two characters. */
  static int compareToCI(byte[] units, byte[] other) {
    int result = real$compareToCI(units, other);
    if (Machine.isBelow(result + Character.MAX_VALUE / 2, Character.MAX_VALUE)
        || !Text.isBelow(units, units.length >> 1, 256)
            & !Text.isBelow(other, other.length >> 1, 256)) {
      return result;
    }
    for (int i = 0;; i++) {
      int difference = folded(getChar(units, i)) - folded(getChar(other, i));
      if (difference != 0) {
        return difference;
      }
    }
  }

  private static int folded(char unit) {
    return Character.toLowerCase(Character.toUpperCase(unit));
  }

  static byte[] toBytes(char[] chars, int start, int count) {
    return Text.slice(chars, start, count, Text.most((byte[]) (Object) chars, count));
  }

  static void getChars(byte[] units, int begin, int end, char[] chars, int place) {
    int count = Math.max(end - begin, 0);
    if (count > 0 & (begin < 0 | end > units.length >> 1)) {
      checkBoundsOffCount(begin, count, units);
    }
    if (count > 0 & (place < 0 | place > chars.length - count)) {
      Failures.noteOtherMessage();
      throw new ArrayIndexOutOfBoundsException(place);
    }
    Elements.move(units, begin, chars, place, count, 1);
  }

  static String newString(byte[] units, int start, int count) {
    if (start < 0 | count < 0 | start > (units.length >> 1) - count) {
      checkBoundsOffCount(start, count, units);
    }
    return Machine.surely(count == 0) ? "" : Text.of(Text.slice(units, start, count));
  }
}
