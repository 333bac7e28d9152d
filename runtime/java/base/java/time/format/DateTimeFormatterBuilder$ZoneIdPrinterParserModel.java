package java.time.format;

import java.time.ZoneId;

final class DateTimeFormatterBuilder$ZoneIdPrinterParserModel {
  private native int real$parse(DateTimeParseContext context, CharSequence text, int place);

  /** The JDK would ask for the names of all zones. */
  int parse(DateTimeParseContext context, CharSequence text, int place) {
    if (!text.toString().startsWith("UTC]", place)) {
      return real$parse(context, text, place);
    }
    context.setParsed(ZoneId.of("UTC"));
    return place + 3;
  }
}
