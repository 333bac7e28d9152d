// java.time, Date and the names of English, in UTC.
import java.text.DateFormatSymbols;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Calendar;
import java.util.Date;
import java.util.GregorianCalendar;
import java.util.Locale;
import java.util.TimeZone;

public class Dates {
  public static void main(String[] args) {
    LocalDate day = LocalDate.parse("2020-02-29");
    System.out.println(day.plusYears(1) + " " + day.getDayOfWeek());
    System.out.println(Instant.EPOCH.plus(Duration.parse("PT1H2.5S")).atZone(ZoneId.of("UTC")));
    System.out.println(ZonedDateTime.parse("2020-01-01T10:00Z[UTC]").toEpochSecond());
    DateTimeFormatter format = DateTimeFormatter.ofPattern("EEEE MMM d yyyy G h:mm a");
    String text = day.atTime(15, 6).format(format);
    System.out.println(text + " " + LocalDateTime.parse(text, format));

    Calendar calendar = new GregorianCalendar(2023, Calendar.NOVEMBER, 30);
    calendar.add(Calendar.MONTH, 3);
    Date date = calendar.getTime();
    System.out.println(date + " " + calendar.get(Calendar.WEEK_OF_YEAR));
    System.out.println(ZoneId.systemDefault() + " " + TimeZone.getTimeZone("GMT+2").getID());
    for (Locale locale : new Locale[] {Locale.US, Locale.ROOT}) {
      System.out.println(Arrays.toString(new DateFormatSymbols(locale).getMonths()));
    }
  }
}
