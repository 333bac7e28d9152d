package java.util;

import sun.util.locale.provider.English;

final class CalendarModel {
  static Calendar createCalendar(TimeZone zone, Locale locale) {
    English.require(locale);
    return new GregorianCalendar(zone, locale);
  }
}
