package java.nio.file;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.Objects;
import java.util.stream.Stream;
import jdk.internal.access.SharedSecrets;

final class FilesModel {
  private static native Stream<String> createBufferedReaderLinesStream(BufferedReader reader);

  static Stream<String> lines(Path path, Charset charset) throws IOException {
    return createBufferedReaderLinesStream(Files.newBufferedReader(path, charset));
  }

  static String readString(Path path, Charset charset) throws IOException {
    Objects.requireNonNull(charset);
    return SharedSecrets.getJavaLangAccess().newStringNoRepl(Files.readAllBytes(path), charset);
  }

  static Path writeString(Path path, CharSequence text, Charset charset, OpenOption[] options)
      throws IOException {
    byte[] bytes = SharedSecrets.getJavaLangAccess().getBytesNoRepl(
        text.toString(), Objects.requireNonNull(charset));
    return Files.write(path, bytes, options);
  }
}
