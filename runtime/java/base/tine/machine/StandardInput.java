package tine.machine;

import java.io.ByteArrayInputStream;
import java.io.InputStream;
import tine.driver.Script;

/** It is made an input when it is first read. */
final class StandardInput extends InputStream {
  private static final int MOST_BYTES = 64;

  private ByteArrayInputStream contents;

  private ByteArrayInputStream contents() {
    if (contents == null) {
      Failures.noteFixed("standard_input");
      byte[] bytes = (byte[]) Inputs.array("stdin", Types.BYTES, MOST_BYTES);
      Script.text("System.setIn(new java.io.ByteArrayInputStream(");
      Script.literal(bytes);
      Script.end("))", Script.STATEMENT);
      contents = new ByteArrayInputStream(bytes);
    }
    return contents;
  }

  @Override
  public int read() {
    return contents().read();
  }

  @Override
  public int read(byte[] bytes, int start, int count) {
    return count == 0 ? 0 : contents().read(bytes, start, count);
  }

  @Override
  public int available() {
    return contents().available();
  }
}
