package sun.util.locale.provider;

import java.util.Calendar;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

final class CalendarDataUtilityModel {
  private static final int STANDALONE = Calendar.SHORT_STANDALONE - Calendar.SHORT_FORMAT;

  static int retrieveFirstDayOfWeek(Locale locale) {
    English.require(locale);
    return Calendar.SUNDAY;
  }

  static int retrieveMinimalDaysInFirstWeek(Locale locale) {
    English.require(locale);
    return 1;
  }

  private static String[] names(String calendar, int field, int style, Locale locale) {
    if (!calendar.equals("gregory") || style == Calendar.ALL_STYLES || English.isRoot(locale)) {
      throw English.missing();
    }
    return English.names(field, style & ~STANDALONE, locale);
  }

  static String retrieveFieldValueName(
      String calendar, int field, int value, int style, Locale locale) {
    return names(calendar, field, style, locale)[value];
  }

  static String retrieveJavaTimeFieldValueName(
      String calendar, int field, int value, int style, Locale locale) {
    return names(calendar, field, style, locale)[value];
  }

  static Map<String, Integer> retrieveJavaTimeFieldValueNames(
      String calendar, int field, int style, Locale locale) {
    String[] names = names(calendar, field, style, locale);
    Map<String, Integer> values = new HashMap<>();
    for (int i = 0; i < names.length; i++) {
      values.put(names[i], i);
    }
    values.remove("");
    return values;
  }
}
