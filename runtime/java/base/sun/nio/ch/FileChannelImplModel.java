package sun.nio.ch;

import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.OpenFile;
import java.nio.channels.FileChannel;
import sun.nio.fs.DiskChannel;

final class FileChannelImplModel {
  static void initialize$() {}

  static FileChannel open(FileDescriptor descriptor, String path, boolean reads, boolean writes,
      boolean isDirect, Object stream) {
    return new DiskChannel(OpenFile.behind(descriptor), (Closeable) stream);
  }
}
