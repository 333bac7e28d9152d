package java.text;

import java.util.Arrays;
import java.util.Calendar;
import java.util.Locale;
import sun.util.locale.provider.English;

final class DateFormatSymbolsModel {
  Locale locale;
  String[] eras;
  String[] months;
  String[] shortMonths;
  String[] weekdays;
  String[] shortWeekdays;
  String[] ampms;
  String localPatternChars;

  static DateFormatSymbols getProviderInstance(Locale locale) {
    return new DateFormatSymbols(locale);
  }

  /** Some calendars have a thirteenth. */
  private static String[] monthNames(int style, Locale locale) {
    String[] names = Arrays.copyOf(English.names(Calendar.MONTH, style, locale), 13);
    names[Calendar.UNDECIMBER] = "";
    return names;
  }

  void initializeData(Locale given) {
    locale = given;
    eras = English.names(Calendar.ERA, Calendar.SHORT, given);
    months = monthNames(Calendar.LONG, given);
    shortMonths = monthNames(Calendar.SHORT, given);
    weekdays = English.names(Calendar.DAY_OF_WEEK, Calendar.LONG, given);
    shortWeekdays = English.names(Calendar.DAY_OF_WEEK, Calendar.SHORT, given);
    ampms = English.names(Calendar.AM_PM, Calendar.SHORT, given);
    localPatternChars = "GyMdkHmsSEDFwWahKzZ";
  }
}
