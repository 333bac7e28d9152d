// Scanner, the formats of numbers and messages, and regular expressions.
import java.text.DecimalFormat;
import java.text.MessageFormat;
import java.text.NumberFormat;
import java.text.ParseException;
import java.util.Locale;
import java.util.Scanner;
import java.util.StringTokenizer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class TextFormats {
  public static void main(String[] args) throws ParseException {
    Scanner scanner = new Scanner("12 1,234 3.5 word\nnext line\n");
    System.out.println(scanner.nextInt() + scanner.nextLong() + scanner.nextDouble());
    System.out.println(scanner.hasNextInt() + scanner.nextLine() + scanner.nextLine());

    for (Locale locale : new Locale[] {Locale.US, Locale.ENGLISH, Locale.ROOT}) {
      System.out.println(NumberFormat.getInstance(locale).format(-12345.6789));
      System.out.println(NumberFormat.getIntegerInstance(locale).parse("1,234.5"));
      System.out.println(NumberFormat.getPercentInstance(locale).format(0.256));
      System.out.println(NumberFormat.getCurrencyInstance(locale).format(1234.5));
    }
    System.out.println(new DecimalFormat().format(1234.5678));
    System.out.println(new DecimalFormat("0.##E0").format(0.00012345));
    System.out.println(MessageFormat.format("{0}: {1} {1,choice,1#file|1<files}", "found", 1200));
    System.out.printf("%5d|%-4s|%08.3f|%,d|%x|%e%n", 1, "a", 3.14159, 1234567, 255, 1e10);

    Matcher matcher = Pattern.compile("(?<year>\\d{4})-(\\p{Alpha}+)").matcher("2020-ab 1999-c");
    while (matcher.find()) {
      System.out.println(matcher.group("year") + matcher.group(2));
    }
    System.out.println(new StringTokenizer("a b,c", ", ").countTokens());
  }
}
