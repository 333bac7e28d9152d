package sun.util.locale.provider;

import java.util.Calendar;
import java.util.Locale;
import tine.machine.Failures;

/** The JDK has the data of locales in modules. This is some of English, and of the root locale. */
public final class English {
  private English() {}

  public static final String NUMBER_PATTERN = "#,##0.###";

  public static void require(Locale locale) {
    if (!locale.equals(Locale.US) && !locale.equals(Locale.ENGLISH) && !isRoot(locale)) {
      throw Failures.unsupported("the data of a locale other than English");
    }
  }

  public static boolean isRoot(Locale locale) {
    return locale.equals(Locale.ROOT);
  }

  public static Error missing() {
    return Failures.unsupported("this part of a locale's data");
  }

  private static String[] cut(String words, int style, Locale locale) {
    String[] names = words.split(",");
    int most = style == Calendar.NARROW_FORMAT      ? 1
        : style == Calendar.SHORT || isRoot(locale) ? 3
                                                    : 9;
    for (int i = 0; i < names.length; i++) {
      names[i] = names[i].substring(0, Math.min(most, names[i].length()));
    }
    return names;
  }

  /** For each value of a Calendar's field. A value that it never has gets an empty name. */
  public static String[] names(int field, int style, Locale locale) {
    require(locale);
    boolean isNarrow = style == Calendar.NARROW_FORMAT;
    return switch (field) {
      case Calendar.MONTH ->
        cut("January,February,March,April,May,June,July,August,September,"
                + "October,November,December",
            style, locale);
      case Calendar.DAY_OF_WEEK ->
        cut(",Sunday,Monday,Tuesday,Wednesday,Thursday,Friday,Saturday", style, locale);
      case Calendar.AM_PM -> (isNarrow ? "a,p" : "AM,PM").split(",");
      case Calendar.ERA ->
        (isRoot(locale)                  ? "BCE,CE"
                : isNarrow               ? "B,A"
                : style == Calendar.LONG ? "Before Christ,Anno Domini"
                                         : "BC,AD")
            .split(",");
      default -> throw missing();
    };
  }
}
