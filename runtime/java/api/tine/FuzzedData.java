package tine;

import com.code_intelligence.jazzer.api.FuzzedDataProvider;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Takes numbers from the end of the bytes, and arrays and strings from their start. */
public final class FuzzedData implements FuzzedDataProvider {
  private final byte[] bytes;
  private int start;
  private int end;

  public FuzzedData(byte[] bytes) {
    this.bytes = bytes;
    end = bytes.length;
  }

  @Override
  public int remainingBytes() {
    return end - start;
  }

  @Override
  public long consumeLong(long min, long max) {
    if (min > max) {
      throw new IllegalArgumentException(
          "min must be <= max (got min: " + min + ", max: " + max + ")");
    }
    long range = max - min;
    long taken = 0;
    for (int bits = 0; bits < Long.SIZE && range >>> bits != 0 && end > start; bits += Byte.SIZE) {
      taken = taken << Byte.SIZE | bytes[--end] & 0xFF;
    }
    if ((range & range + 1) == 0) {
      return min + (taken & range);
    }
    return min
        + (taken >= 0 && range >= 0 ? taken % (range + 1)
                                    : Long.remainderUnsigned(taken, range + 1));
  }

  @Override
  public byte[] consumeBytes(int most) {
    if (most < 0) {
      throw new IllegalArgumentException("maxLength must not be negative");
    }
    byte[] taken = Arrays.copyOfRange(bytes, start, start + Math.min(most, end - start));
    start += taken.length;
    return taken;
  }

  /** A byte is a character of Latin-1, but 0xFF makes one of the next two, if there are two. */
  private char consumeUnit() {
    int first = bytes[start++] & 0xFF;
    return (char) (first == 0xFF && end - start >= 2 ? bytes[start++] << 8 | bytes[start++] & 0xFF
                                                     : first);
  }

  /** A backslash ends the string, unless another follows it. */
  @Override
  public String consumeString(int longest) {
    StringBuilder text = new StringBuilder();
    while (text.length() < longest && start < end) {
      char next = consumeUnit();
      if (next == '\\' && (start == end || bytes[start++] != '\\')) {
        break;
      }
      text.append(next);
    }
    return text.toString();
  }

  /** It tests for 0xFF once, so that a text without it costs no path for each byte. */
  @Override
  public String consumeRemainingAsString() {
    int marks = 0;
    for (int i = start; i < end; i++) {
      marks |= (bytes[i] & 0xFF) + 1;
    }
    if (marks < 0x100) {
      return new String(consumeRemainingAsBytes(), StandardCharsets.ISO_8859_1);
    }
    StringBuilder text = new StringBuilder();
    while (start < end) {
      text.append(consumeUnit());
    }
    return text.toString();
  }
}
