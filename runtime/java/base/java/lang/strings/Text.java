package java.lang;

import tine.machine.Boxes;
import tine.machine.Elements;
import tine.machine.Machine;
import tine.machine.Types;

/**
 * The bytes of strings, which are always in UTF-16, and formulas over them.
 *
 * <p>A formula loops to the most that a length can be, and combines what it finds with choices and
 * with {@code &} and {@code |}. So it does not fork. It leaves its loop early only on a condition
 * that is concrete.
 */
public final class Text {
  private Text() {}

  public static byte[] bytes(String text) {
    return text.value();
  }

  public static String of(byte[] units) {
    return units == null ? null : new String(units, String.UTF16);
  }

  public static char unit(byte[] units, int index) {
    return (char) Machine.load16(Machine.element(units, index, 1), 0, Machine.PLAIN);
  }

  static void put(byte[] units, int index, int unit) {
    Machine.store16(Machine.element(units, index, 1), 0, unit, Machine.PLAIN);
  }

  /** A concrete bound on a count of the array's units. */
  /** Whether == holds of them on the JVM. */
  public static boolean areSame(String one, String other) {
    String a = ((StringModel) (Object) one).original();
    String b = ((StringModel) (Object) other).original();
    return a == b || Boxes.isShared(a) && Boxes.isShared(b) && a.equals(b);
  }

  public static int most(byte[] units, int count) {
    return Machine.isSymbolic(count)
        ? Math.min(Machine.most(count), Machine.room(Machine.at(units, Machine.HEADER)) >> 1)
        : count;
  }

  /** The same number, in a form that shows its bound to the engine. */
  static int atMost(int count, int most) {
    return Machine.isSymbolic(count) ? Machine.narrow(count, most) : count;
  }

  static byte[] slice(Object units, int start, int count, int most) {
    int known = atMost(count, most);
    byte[] copy = (byte[]) Machine.newArray(Types.BYTES, known << 1);
    Elements.move(units, start, copy, 0, known, 1);
    return copy;
  }

  static byte[] slice(byte[] units, int start, int count) {
    return slice(units, start, count, most(units, count));
  }

  static boolean isSymbolic(byte[] units, int count) {
    boolean is = Machine.isSymbolic(count);
    for (int i = 0; !is && i < count; i++) {
      is = Machine.isSymbolic(unit(units, i));
    }
    return is;
  }

  /** Whether the first `count` units of each are equal. Both have that many, where `holds` does. */
  static boolean startAlike(byte[] a, byte[] b, int count, boolean holds) {
    int most = Math.min(most(a, count), most(b, count));
    if (!Machine.isSymbolic(count) && Machine.isSymbolic(holds)
        && (Machine.room(Machine.at(a, Machine.HEADER)) >> 1 < count
            || Machine.room(Machine.at(b, Machine.HEADER)) >> 1 < count)) {
      return false;
    }
    boolean areAlike = holds;
    for (int i = 0; !Machine.surely(areAlike ^ true) && i < most; i++) {
      areAlike &= i >= count | unit(a, i) == unit(b, i);
    }
    return areAlike;
  }

  static boolean areEqual(byte[] a, int count, byte[] b, int other) {
    return startAlike(a, b, Machine.isSymbolic(count) ? other : count, count == other);
  }

  /** The units from a place on, or none if that is outside. */
  static byte[] rest(byte[] units, int count, int start) {
    boolean isInside = Machine.isBelow(start, count + 1);
    return Machine.surely(start == 0)
        ? units
        : slice(units, Machine.choose(isInside, start, 0),
              Machine.choose(isInside, count - start, 0), most(units, count));
  }

  /** Whether both have `count` units from their places on, and those are equal. */
  static boolean regionsMatch(byte[] a, int start, byte[] b, int otherStart, int count) {
    int length = a.length >> 1;
    int otherLength = b.length >> 1;
    boolean fits = (start | otherStart) >= 0 & start <= (long) length - count
        & otherStart <= (long) otherLength - count;
    if (Machine.surely(fits) && !Machine.isSymbolic(start | otherStart | count)) {
      boolean areAlike = true;
      for (int i = 0; !Machine.surely(areAlike ^ true) && i < count; i++) {
        areAlike &= unit(a, start + i) == unit(b, otherStart + i);
      }
      return areAlike;
    }
    return !Machine.surely(fits ^ true)
            && startAlike(
                rest(a, length, start), rest(b, otherLength, otherStart), Math.max(count, 0), fits)
        ? true
        : false;
  }

  static int compare(byte[] a, byte[] b, int count, int other) {
    int shorter = Math.min(count, other);
    int most = Math.min(most(a, count), most(b, other));
    int result = count - other;
    boolean isOpen = true;
    for (int i = 0; !Machine.surely(isOpen ^ true) && i < most; i++) {
      boolean differs = i < shorter & unit(a, i) != unit(b, i);
      result = Machine.choose(isOpen & differs, unit(a, i) - unit(b, i), result);
      isOpen &= differs ^ true;
    }
    return result;
  }

  static int hash(byte[] units) {
    int count = units.length >> 1;
    int most = most(units, count);
    int hash = 0;
    for (int i = 0; i < most; i++) {
      hash = Machine.choose(i < count, 31 * hash + unit(units, i), hash);
    }
    return hash;
  }

  /** The first place from `low` to `high`, or the last, at which the part stands; or -1. */
  static int find(
      byte[] units, int count, byte[] part, int length, int low, int high, boolean isLast) {
    int most = most(units, count);
    int longest = most(part, length);
    int first = Machine.isSymbolic(low) ? 0 : Math.max(low, 0);
    int last = Machine.isSymbolic(high) ? most : Math.min(high, most);
    int result = -1;
    boolean isOpen = true;
    for (int step = 0; step <= last - first && !Machine.surely(isOpen ^ true); step++) {
      int place = isLast ? last - step : first + step;
      boolean stands = place >= low & place <= high & length <= count - place;
      for (int i = 0; i < longest && place + i < most && !Machine.surely(stands ^ true); i++) {
        stands &= i >= length | unit(units, place + i) == unit(part, i);
      }
      result = Machine.choose(isOpen & stands, place, result);
      isOpen &= stands ^ true;
    }
    return result;
  }

  /** The same for one unit. */
  static int find(byte[] units, int wanted, int low, int high, boolean isLast) {
    int count = units.length >> 1;
    int most = most(units, count) - 1;
    int first = Machine.isSymbolic(low) ? 0 : Math.max(low, 0);
    int last = Machine.isSymbolic(high) ? most : Math.min(high, most);
    int result = -1;
    boolean isOpen = true;
    for (int step = 0; step <= (long) last - first && !Machine.surely(isOpen ^ true); step++) {
      int place = isLast ? last - step : first + step;
      boolean stands = place >= low & place <= high & place < count & unit(units, place) == wanted;
      result = Machine.choose(isOpen & stands, place, result);
      isOpen &= stands ^ true;
    }
    return result;
  }

  /** Whether all the units are below the limit. */
  static boolean isBelow(byte[] units, int count, int limit) {
    int most = most(units, count);
    boolean is = true;
    for (int i = 0; i < most; i++) {
      is &= i >= count | unit(units, i) < limit;
    }
    return is;
  }

  /** A copy in which each unit from `first` to `last` has had `change` added. */
  static byte[] shifted(byte[] units, int first, int last, int change) {
    byte[] copy = units.clone();
    int most = most(units, units.length >> 1);
    for (int i = 0; i < most; i++) {
      int unit = unit(units, i);
      put(copy, i, Machine.choose(unit >= first & unit <= last, unit + change, unit));
    }
    return copy;
  }

  static byte[] trimmed(byte[] units) {
    int count = units.length >> 1;
    int most = most(units, count);
    int start = 0;
    int end = 0;
    boolean isBlank = true;
    for (int i = 0; i < most; i++) {
      boolean shows = i < count & unit(units, i) > ' ';
      start = Machine.choose(isBlank & shows, i, start);
      end = Machine.choose(shows, i + 1, end);
      isBlank &= shows ^ true;
    }
    return slice(units, start, end - start, most);
  }

  /**
   * A number in decimal. Its magnitude has at most `most` digits, and is an int's if that is 10.
   */
  static String digits(long value, int most) {
    byte[] units = new byte[2 * (most + 1)];
    long magnitude = Machine.choose(value < 0, -value, value);
    int narrow = Machine.choose((int) value < 0, -(int) value, (int) value);
    int count = 0;
    boolean hadDigit = true;
    long power = 1;
    for (int i = 0; i <= most; i++, power *= 10) {
      boolean hasDigit = i == 0
          | (i < most
              && (most == 10 ? Machine.isBelow((int) power - 1, narrow)
                             : Machine.isBelow(power - 1, magnitude)));
      int digit = 0;
      if (i < most && most == 10) {
        int quotient = Machine.divideUnsigned(narrow, (int) power);
        digit = Machine.remainderUnsigned(quotient, 10);
      } else if (i < most) {
        digit = (int) Machine.remainderUnsigned(Machine.divideUnsigned(magnitude, power), 10L);
      }
      put(units, most - i, Machine.choose(hasDigit, '0' + digit, '-'));
      count += Machine.asBits(hasDigit | hadDigit & value < 0);
      hadDigit = hasDigit;
    }
    return of(slice(units, most + 1 - count, count, most + 1));
  }
}
