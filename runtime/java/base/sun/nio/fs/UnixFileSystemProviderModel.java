package sun.nio.fs;

import java.io.Disk;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileAttribute;
import java.util.Set;
import tine.machine.Failures;

final class UnixFileSystemProviderModel {
  FileChannel newFileChannel(Path path, Set<? extends OpenOption> options,
      FileAttribute<?>[] attributes) throws IOException {
    UnixPath file = UnixPath.toUnixPath(path);
    int both = UnixConstants.S_IRUSR | UnixConstants.S_IWUSR;
    if ((UnixFileModeAttribute.toUnixMode(both, attributes) & both) != both) {
      throw Failures.unsupported("the permissions of a file");
    }
    try {
      return new DiskChannel(file, options);
    } catch (Disk.Failure failure) {
      throw new UnixException(failure.number).asIOException(file);
    }
  }

  SeekableByteChannel newByteChannel(Path path, Set<? extends OpenOption> options,
      FileAttribute<?>[] attributes) throws IOException {
    return newFileChannel(path, options, attributes);
  }
}
