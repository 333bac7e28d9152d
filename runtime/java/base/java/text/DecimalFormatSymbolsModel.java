package java.text;

import java.util.Locale;
import tine.machine.Failures;

/** The JDK has the data of locales in modules. These are the symbols of English. */
final class DecimalFormatSymbolsModel {
  private Locale locale;
  private char zeroDigit;
  private char groupingSeparator;
  private char decimalSeparator;
  private char monetarySeparator;
  private char monetaryGroupingSeparator;
  private char perMill;
  private char percent;
  private char digit;
  private char patternSeparator;
  private char minusSign;
  private char exponential;
  private String infinity;
  private String NaN;
  private String exponentialSeparator;
  private String perMillText;
  private String percentText;
  private String minusSignText;

  static DecimalFormatSymbols getInstance(Locale locale) {
    return new DecimalFormatSymbols(locale);
  }

  void initialize(Locale given) {
    if (!given.equals(Locale.ROOT) && !given.equals(Locale.ENGLISH) && !given.equals(Locale.US)) {
      throw Failures.unsupported("the data of a locale other than English");
    }
    locale = given;
    zeroDigit = '0';
    groupingSeparator = monetaryGroupingSeparator = ',';
    decimalSeparator = monetarySeparator = '.';
    perMill = '\u2030';
    percent = '%';
    digit = '#';
    patternSeparator = ';';
    minusSign = '-';
    exponential = 'E';
    infinity = "\u221e";
    NaN = "NaN";
    exponentialSeparator = "E";
    perMillText = "\u2030";
    percentText = "%";
    minusSignText = "-";
  }
}
