// Regular expressions and big numbers.
import java.math.BigInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

public class Patterns {
  public static void main(String[] args) {
    BigInteger factorial = BigInteger.ONE;
    for (int i = 2; i <= 6000; i++) {
      factorial = factorial.multiply(BigInteger.valueOf(i));
    }
    String digits = factorial.toString();
    int count = 0;
    for (int round = 0; round < 30; round++) {
      for (Matcher runs = Pattern.compile("([1-9])\\1+|4[0-9]*?2").matcher(digits); runs.find();) {
        count += runs.group().length();
      }
    }
    System.out.println(count);
  }
}
