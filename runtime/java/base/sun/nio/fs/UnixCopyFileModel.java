package sun.nio.fs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;

final class UnixCopyFileModel {
  static void initialize$() {}

  static void copyFile(UnixPath from, UnixFileAttributes attributes, UnixPath to,
      UnixCopyFile$FlagsModel flags, long cancel) throws IOException {
    Files.write(to, Files.readAllBytes(from), StandardOpenOption.CREATE_NEW);
  }
}
