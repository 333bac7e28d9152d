/** Reads durations such as "9s" and "2h". */
public class Duration {
  private static final int[] SECONDS = {1, 60, 3600};

  public static int parse(String text) throws NumberFormatException {
    if (text == null || text.length() != 2) {
      return 0;
    }
    int unit = "smhd".indexOf(text.charAt(1));
    if (unit < 0) {
      throw new NumberFormatException("no unit");
    }
    int count = text.charAt(0) - '0';
    if (count < 0 || count > 9) {
      throw new NumberFormatException("no digit");
    }
    return count * SECONDS[unit];
  }
}
