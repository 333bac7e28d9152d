package java.text;

import java.util.Currency;
import java.util.Locale;
import sun.util.locale.provider.English;
import tine.machine.Failures;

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
  private String currencySymbol;
  private String intlCurrencySymbol;

  static DecimalFormatSymbols getInstance(Locale locale) {
    return new DecimalFormatSymbols(locale);
  }

  void initialize(Locale given) {
    English.require(given);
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
    currencySymbol = given.equals(Locale.US) ? "$" : "\u00a4";
    intlCurrencySymbol = given.equals(Locale.US) ? "USD" : "XXX";
  }

  void initializeCurrency(Locale given) {}

  Currency getCurrency() {
    throw Failures.unsupported("a currency");
  }
}
