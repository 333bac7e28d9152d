package java.lang;

import java.util.Locale;
import tine.machine.Machine;
import tine.machine.Strings;
import tine.machine.Threads;

/** Strings are never compact, so nothing forks on whether one fits Latin-1. */
public final class StringModel {
  static boolean COMPACT_STRINGS;
  private byte[] value;
  private int hash;
  private String source; // what it was made from, which the JDK would have given if they are equal

  private static native void real$initialize$();
  private native String real$toLowerCase(Locale locale);
  private native String real$toUpperCase(Locale locale);
  private native String real$trim();
  private native String real$replace(char from, char to);
  private native boolean real$equalsIgnoreCase(String other);
  private native int real$indexOf(int point, int from);
  private native int real$lastIndexOf(int point, int from);
  static native void checkBoundsBeginEnd(int begin, int end, int length);

  static void initialize$() {
    real$initialize$();
    COMPACT_STRINGS = false;
  }

  private String self() {
    return (String) (Object) this;
  }

  private boolean isSymbolic() {
    return Text.isSymbolic(value, length());
  }

  byte coder() {
    return String.UTF16;
  }

  boolean isLatin1() {
    return false;
  }

  public int length() {
    return value.length >>> 1;
  }

  public char charAt(int index) {
    if (!Machine.isBelow(index, length())) {
      throw new StringIndexOutOfBoundsException(index);
    }
    return Text.unit(value, index);
  }

  public String intern() {
    return Strings.intern(self(), !isSymbolic());
  }

  /** Threads would race on the field. */
  public int hashCode() {
    if (hash != 0) {
      return hash;
    }
    int own = Text.hash(value);
    if (!Machine.isSymbolic(own) && !Threads.areStarted()) {
      hash = own;
    }
    return own;
  }

  public boolean equals(Object other) {
    if (other == this) {
      return true;
    }
    if (other instanceof StringModel text) {
      return Text.areEqual(value, length(), text.value, text.length());
    }
    return false;
  }

  private boolean nonSyncContentEquals(AbstractStringBuilder builder) {
    return Text.areEqual(value, length(), builder.value, builder.count);
  }

  public boolean startsWith(String prefix, int start) {
    return Text.regionsMatch(value, start, prefix.value(), 0, prefix.length());
  }

  public boolean regionMatches(int start, String other, int otherStart, int count) {
    return Text.regionsMatch(value, start, other.value(), otherStart, count);
  }

  public int indexOf(int point, int from) {
    return Machine.isBelow(point, 1 << 16) ? Text.find(value, point, from, Integer.MAX_VALUE, false)
                                           : real$indexOf(point, from);
  }

  public int lastIndexOf(int point, int from) {
    return Machine.isBelow(point, 1 << 16) ? Text.find(value, point, 0, from, true)
                                           : real$lastIndexOf(point, from);
  }

  public int indexOf(String part) {
    return indexOf(value, String.UTF16, length(), part, 0);
  }

  static int indexOf(byte[] units, byte coder, int count, String part, int from) {
    return Text.find(
        units, count, part.value(), part.length(), Math.min(from, count), count, false);
  }

  static int lastIndexOf(byte[] units, byte coder, int count, String part, int from) {
    return Text.find(units, count, part.value(), part.length(), 0, from, true);
  }

  public String substring(int begin, int end) {
    if (begin < 0 | begin > end | end > length()) {
      checkBoundsBeginEnd(begin, end, length());
    }
    if (Machine.surely(begin == 0 & end == length())) {
      return self();
    }
    return Machine.surely(begin == end) ? "" : Text.of(Text.slice(value, begin, end - begin));
  }

  /** The JDK gives the string itself if nothing changes. Only == asks, so this need not fork. */
  private String sameUnlessChanged(String result) {
    ((StringModel) (Object) result).source = self();
    return result;
  }

  /** The object that the JVM would have in its place. */
  protected String original() {
    return source != null && self().equals(source) ? ((StringModel) (Object) source).original()
                                                   : self();
  }

  public String concat(String other) {
    if (Machine.surely(other.isEmpty())) {
      return self();
    }
    String result = new StringBuilder(0).append(self()).append(other).toString();
    return Machine.isSymbolic(other.isEmpty()) ? sameUnlessChanged(result) : result;
  }

  /** The JDK has no use for a second pass over ASCII. */
  private boolean hasAsciiCase(Locale locale) {
    String language = locale.getLanguage();
    return isSymbolic() && !language.equals("tr") && !language.equals("az")
        && !language.equals("lt") && Text.isBelow(value, length(), 0x80);
  }

  public String toLowerCase(Locale locale) {
    return hasAsciiCase(locale)
        ? sameUnlessChanged(Text.of(Text.shifted(value, 'A', 'Z', 'a' - 'A')))
        : real$toLowerCase(locale);
  }

  public String toUpperCase(Locale locale) {
    return hasAsciiCase(locale)
        ? sameUnlessChanged(Text.of(Text.shifted(value, 'a', 'z', 'A' - 'a')))
        : real$toUpperCase(locale);
  }

  public boolean equalsIgnoreCase(String other) {
    if (other == null || !(isSymbolic() || Text.isSymbolic(other.value(), other.length()))) {
      return real$equalsIgnoreCase(other);
    }
    if (length() != other.length()) {
      return false;
    }
    if (Text.isBelow(value, length(), 0x80) & Text.isBelow(other.value(), other.length(), 0x80)) {
      return Text.areEqual(Text.shifted(value, 'A', 'Z', 'a' - 'A'), length(),
          Text.shifted(other.value(), 'A', 'Z', 'a' - 'A'), other.length());
    }
    return real$equalsIgnoreCase(other);
  }

  public String trim() {
    return isSymbolic() ? sameUnlessChanged(Text.of(Text.trimmed(value))) : real$trim();
  }

  public String replace(char from, char to) {
    return Machine.isSymbolic(from | to) || isSymbolic()
        ? sameUnlessChanged(Text.of(Text.shifted(value, from, from, to - from)))
        : real$replace(from, to);
  }
}
