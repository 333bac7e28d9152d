package java.nio.charset;

import tine.machine.Failures;

final class CharsetModel {
  /** The name of each charset outside java.base has a digit, or one of these beginnings. */
  private static final String EXTENDED = "x- cs cp ibm mac jis euc iscii ebcdic";

  private static native void checkName(String name);

  static Charset lookupExtendedCharset(String name) {
    checkName(name);
    boolean mayExist = name.chars().anyMatch(Character::isDigit);
    for (String start : EXTENDED.split(" ")) {
      mayExist |= name.regionMatches(true, 0, start, 0, start.length());
    }
    if (mayExist) {
      throw Failures.unsupported("a charset that is not in java.base");
    }
    return null;
  }

  static Charset lookupViaProviders(String name) {
    return null;
  }
}
