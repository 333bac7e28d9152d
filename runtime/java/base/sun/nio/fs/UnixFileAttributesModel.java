package sun.nio.fs;

import java.io.Disk;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import tine.machine.Failures;

final class UnixFileAttributesModel {
  int st_mode;
  long st_ino;
  long st_size;
  Disk file;

  long size() {
    return file.isFolder() ? file.size() : st_size;
  }

  static FileTime toFileTime(long seconds, long nanoseconds) {
    Disk.noteTime();
    return FileTime.fromMillis(1000 * Disk.TIME);
  }

  Set<PosixFilePermission> permissions() {
    throw Failures.unsupported("the permissions of a file");
  }
}
