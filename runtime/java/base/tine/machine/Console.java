package tine.machine;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Formatter;
import java.util.Locale;
import java.util.Objects;

/**
 * Standard output or standard error, in UTF-8. Printing never forks. No constructor of it is run.
 */
public final class Console extends PrintStream {
  private int stream;
  private char leftover; // a high surrogate that ended the last text

  private Console() {
    super((OutputStream) null);
  }

  static Console open(int stream) {
    Console console = (Console) Machine.newObject(Types.numberOf(Console.class));
    console.stream = stream;
    return console;
  }

  /** Puts a unit's bytes in the lowest of a word, and their count above them. */
  private static long encode(int before, int unit, int after) {
    boolean isPair = (unit & 0xFC00) == 0xD800 & (after & 0xFC00) == 0xDC00;
    boolean endsPair = (before & 0xFC00) == 0xD800 & (unit & 0xFC00) == 0xDC00;
    int point = ((unit & 0x3FF) << 10 | after & 0x3FF) + 0x10000;
    long two = 2L << 32 | 0x80C0 | unit >> 6 | (unit & 63) << 8;
    long three = 3L << 32 | 0x8080E0 | unit >> 12 | (unit >> 6 & 63) << 8 | (unit & 63) << 16;
    long four = 4L << 32 | 0x808080F0L | point >> 18 | (point >> 12 & 63) << 8
        | (point >> 6 & 63) << 16 | (point & 63) << 24;
    long odd = Machine.choose(isPair, four, Machine.choose(endsPair, 0, 1L << 32 | '?'));
    long wide =
        Machine.choose(unit < 0x800, two, Machine.choose((unit & 0xF800) == 0xD800, odd, three));
    return Machine.choose(unit < 0x80, 1L << 32 | unit, wide);
  }

  private void send(byte[] bytes, int start, int count) {
    Machine.output(stream, Machine.element(bytes, start, 0), count);
  }

  @Override
  public void print(String given) {
    String text = String.valueOf(given);
    if (leftover != 0) {
      text = leftover + text;
      leftover = 0;
    }
    byte[] units = Text.bytes(text);
    int length = text.length();
    int most = Text.most(units, length);
    if (most > 0
        && Machine.surely(length == most & (Text.unit(units, most - 1) & 0xFC00) == 0xD800)) {
      leftover = Text.unit(units, --most);
    }
    byte[] bytes = new byte[3 * most + 4];
    int used = 0;
    for (int i = 0; i < most; i++) {
      int unit = Text.unit(units, i);
      if (Machine.surely(i < length & unit < 0x80)) {
        bytes[used++] = (byte) unit;
        continue;
      }
      int after = i + 1 < most ? Machine.choose(i + 1 < length, Text.unit(units, i + 1), 0) : 0;
      long encoded = encode(i > 0 ? Text.unit(units, i - 1) : 0, unit, after);
      int count = Machine.choose(i < length, (int) (encoded >> 32) & 7, 0);
      Machine.store32(bytes, Machine.HEADER + used, (int) encoded, Machine.PLAIN);
      send(bytes, 0, used + Machine.choose(count > 4, 4, count));
      used = 0;
    }
    send(bytes, 0, used);
  }

  /** No formula gives the shortest digits of a number, and no path depends on what is printed. */
  public static String standIn() {
    Failures.unpredictable("it prints a floating-point number that depends on the input");
    return "<number>";
  }

  @Override
  public void print(double value) {
    print(Machine.isSymbolic(Machine.asBits(value)) ? standIn() : String.valueOf(value));
  }

  @Override
  public void print(float value) {
    print(Machine.isSymbolic(Machine.asBits(value)) ? standIn() : String.valueOf(value));
  }

  @Override
  public void write(int value) {
    send(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int start, int count) {
    Objects.checkFromIndexSize(start, count, bytes.length);
    send(bytes, start, count);
  }

  @Override
  public PrintStream format(String format, Object... arguments) {
    return format(Locale.getDefault(Locale.Category.FORMAT), format, arguments);
  }

  @Override
  public PrintStream format(Locale locale, String format, Object... arguments) {
    new Formatter((Appendable) this, locale).format(format, arguments);
    return this;
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}

  @Override
  public boolean checkError() {
    return false;
  }

  @Override
  public void println() {
    write('\n');
  }

  @Override
  public void print(boolean value) {
    print(String.valueOf(value));
  }

  @Override
  public void print(char value) {
    print(String.valueOf(value));
  }

  @Override
  public void print(int value) {
    print(String.valueOf(value));
  }

  @Override
  public void print(long value) {
    print(String.valueOf(value));
  }

  @Override
  public void print(char[] value) {
    print(new String(value));
  }

  @Override
  public void print(Object value) {
    print(String.valueOf(value));
  }

  @Override
  public void println(boolean value) {
    print(value);
    println();
  }

  @Override
  public void println(char value) {
    print(value);
    println();
  }

  @Override
  public void println(int value) {
    print(value);
    println();
  }

  @Override
  public void println(long value) {
    print(value);
    println();
  }

  @Override
  public void println(float value) {
    print(value);
    println();
  }

  @Override
  public void println(double value) {
    print(value);
    println();
  }

  @Override
  public void println(char[] value) {
    print(value);
    println();
  }

  @Override
  public void println(String value) {
    print(value);
    println();
  }

  @Override
  public void println(Object value) {
    print(value);
    println();
  }
}
