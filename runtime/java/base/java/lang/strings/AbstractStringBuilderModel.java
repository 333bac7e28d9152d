package java.lang;

import tine.machine.Console;
import tine.machine.Elements;
import tine.machine.Machine;

/**
 * A builder's array grows to the most that its count can be, so appending does not fork. The
 * capacity that the JDK would have is then kept beside it.
 */
public abstract class AbstractStringBuilderModel {
  byte[] value;
  int count;
  public boolean isOnlyPrinted;
  private boolean hasOwnCapacity;
  private int capacity;

  private native void real$ensureCapacityInternal(int least);
  private native void real$trimToSize();
  private native void real$setCharAt(int index, char unit);
  private native AbstractStringBuilder real$append(int number);
  private native AbstractStringBuilder real$append(long number);
  private native AbstractStringBuilder real$append(float number);
  private native AbstractStringBuilder real$append(double number);
  private native AbstractStringBuilder real$reverse();
  private native void real$appendChars(CharSequence text, int start, int end);

  boolean isLatin1() {
    return false;
  }

  byte getCoder() {
    return String.UTF16;
  }

  public int capacity() {
    return hasOwnCapacity ? capacity : value.length >> 1;
  }

  public void trimToSize() {
    hasOwnCapacity = false;
    real$trimToSize();
  }

  private void makeRoom(int least, int most) {
    if (!hasOwnCapacity && !Machine.isSymbolic(least | value.length)) {
      if (least > value.length >> 1) {
        real$ensureCapacityInternal(least);
      }
      return;
    }
    int old = capacity();
    capacity = Machine.choose(least > old, Math.max(least, 2 * old + 2), old);
    hasOwnCapacity = true;
    if (Machine.isSymbolic(value.length) || most > value.length >> 1) {
      int used = Text.most(value, count);
      byte[] larger = new byte[(int) Math.min(4L * Math.max(most, used), Integer.MAX_VALUE - 9)];
      Elements.move(value, 0, larger, 0, used, 1);
      value = larger;
    }
  }

  private void ensureCapacityInternal(int least) {
    makeRoom(least, Machine.most(least));
  }

  private AbstractStringBuilder appendUnits(Object units, int start, int length) {
    int most = Text.most((byte[]) units, length);
    int known = Text.atMost(length, most);
    int end = Text.most(value, count) + most;
    int total = Text.atMost(count + known, end);
    makeRoom(total, end);
    Elements.move(units, start, value, count, known, 1);
    count = total;
    return (AbstractStringBuilder) (Object) this;
  }

  public AbstractStringBuilder append(String given) {
    String text = given == null ? "null" : given;
    return appendUnits(text.value(), 0, text.length());
  }

  public AbstractStringBuilder append(char unit) {
    if (Machine.isSymbolic(count)) {
      return appendUnits(new char[] {unit}, 0, 1);
    }
    makeRoom(count + 1, count + 1);
    Text.put(value, count++, unit);
    return (AbstractStringBuilder) (Object) this;
  }

  public AbstractStringBuilder append(boolean truth) {
    return Machine.isSymbolic(truth) ? appendUnits("truefalse".value(),
                                           Machine.choose(truth, 0, 4), Machine.choose(truth, 4, 5))
                                     : append(String.valueOf(truth));
  }

  public AbstractStringBuilder append(int number) {
    return Machine.isSymbolic(number | count) ? append(Integer.toString(number))
                                              : real$append(number);
  }

  public AbstractStringBuilder append(long number) {
    return Machine.isSymbolic(number | count) ? append(Long.toString(number)) : real$append(number);
  }

  public AbstractStringBuilder append(float number) {
    return append(isOnlyPrinted && Machine.isSymbolic(Machine.asBits(number))
            ? Console.standIn()
            : Float.toString(number));
  }

  public AbstractStringBuilder append(double number) {
    return append(isOnlyPrinted && Machine.isSymbolic(Machine.asBits(number))
            ? Console.standIn()
            : Double.toString(number));
  }

  private void appendChars(char[] chars, int start, int end) {
    appendUnits(chars, start, end - start);
  }

  private void appendChars(CharSequence text, int start, int end) {
    if (text instanceof String string) {
      appendUnits(string.value(), start, end - start);
    } else {
      real$appendChars(text, start, end);
    }
  }

  /** Only surrogates need a second look. */
  public AbstractStringBuilder reverse() {
    if (!Text.isSymbolic(value, count) || !Text.isBelow(value, count, Character.MIN_SURROGATE)) {
      return real$reverse();
    }
    int most = Text.most(value, count);
    byte[] mirrored = new byte[2 * most];
    for (int i = 0; i < most; i++) {
      Text.put(mirrored, most - 1 - i, Text.unit(value, i));
    }
    Elements.move(mirrored, most - count, value, 0, count, 1);
    return (AbstractStringBuilder) (Object) this;
  }

  /** Races are seen on the count. */
  public void setCharAt(int index, char unit) {
    real$setCharAt(index, unit);
    count += 0;
  }
}
