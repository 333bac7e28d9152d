package java.text;

import java.util.Locale;
import sun.util.locale.provider.English;

final class NumberFormatModel {
  // The kinds of format, as NumberFormat numbers them.
  private static final int NUMBER = 0;
  private static final int CURRENCY = 1;
  private static final int PERCENT = 2;
  private static final int INTEGER = 4;

  static NumberFormat getInstance(Locale locale, NumberFormat.Style style, int kind) {
    String pattern = switch (kind) {
      case NUMBER -> English.NUMBER_PATTERN;
      case CURRENCY -> English.isRoot(locale) ? "\u00a4\u00a0#,##0.00" : "\u00a4#,##0.00";
      case PERCENT -> "#,##0%";
      case INTEGER -> "#,##0";
      default -> throw English.missing();
    };
    DecimalFormat format = new DecimalFormat(pattern, new DecimalFormatSymbols(locale));
    format.setParseIntegerOnly(kind == INTEGER);
    return format;
  }
}
