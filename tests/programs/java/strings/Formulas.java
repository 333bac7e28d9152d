// Long strings go through the library with no fork for each character.
// paths: 6
import tine.Tine;

public class Formulas {
  public static void main(String[] args) {
    String line = Tine.anyString("line", 40);
    int colon = line.indexOf(':');
    if (colon < 0) {
      return;
    }
    String key = line.substring(0, colon).trim();
    String joined = new StringBuilder(key).append('=').append(line.length()).toString();
    if (joined.equals("content-length=30") && line.endsWith("\r\n")) {
      assert !line.contains("chunked"); // finding: assertion
    }
  }
}
