// Jazzer's entry point, with its provider of values.
// options: --max-length=8
import com.code_intelligence.jazzer.api.FuzzedDataProvider;

public class Fuzzed {
  public static void fuzzerTestOneInput(FuzzedDataProvider data) {
    int code = data.consumeInt(100, 900);
    if (code == 404 && data.consumeRemainingAsString().equals("key")) {
      throw new IllegalStateException("found"); // finding: uncaught-exception
    }
  }
}
