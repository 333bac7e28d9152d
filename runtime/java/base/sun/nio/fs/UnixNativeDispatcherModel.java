package sun.nio.fs;

import java.io.Disk;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import tine.machine.Failures;

/** Its calls go to the Disk. */
final class UnixNativeDispatcherModel {
  private static ArrayList<Iterator<String>> listings;

  static void initialize$() {
    listings = new ArrayList<>();
  }

  static NativeBuffer copyToNativeBuffer(UnixPath path) {
    throw Failures.unsupported("a link, or this use of a file");
  }

  static byte[] getcwd() {
    return Util.toBytes(Disk.WORK);
  }

  static byte[] strerror(int number) {
    return Util.toBytes(Disk.describe(number));
  }

  private static Disk find(UnixPath path) throws UnixException {
    try {
      return Disk.find(DiskChannel.nameOf(path));
    } catch (Disk.Failure failure) {
      throw new UnixException(failure.number);
    }
  }

  private static int modeOf(Disk found) {
    return found == null   ? 0
        : found.isFolder() ? UnixConstants.S_IFDIR | 0755
                           : UnixConstants.S_IFREG | 0644;
  }

  static int stat(UnixPath path) {
    return modeOf(Disk.findOrNull(DiskChannel.nameOf(path)));
  }

  static boolean exists(UnixPath path) {
    return stat(path) != 0;
  }

  static void stat(UnixPath path, UnixFileAttributes attributes) throws UnixException {
    Disk found = find(path);
    UnixFileAttributesModel own = (UnixFileAttributesModel) (Object) attributes;
    own.st_mode = modeOf(found);
    own.st_ino = found.number;
    own.st_size = found.isFolder() ? 0 : found.size();
    own.file = found;
  }

  static void lstat(UnixPath path, UnixFileAttributes attributes) throws UnixException {
    stat(path, attributes);
  }

  static void access(UnixPath path, int mode) throws UnixException {
    if (!find(path).isFolder() && (mode & UnixConstants.X_OK) != 0) {
      throw new UnixException(UnixConstants.EACCES);
    }
  }

  static byte[] realpath(UnixPath path) throws UnixException {
    return Util.toBytes(find(path).path());
  }

  static void mkdir(UnixPath path, int mode) throws UnixException {
    try {
      Disk.create(DiskChannel.nameOf(path), true, false);
    } catch (Disk.Failure failure) {
      throw new UnixException(failure.number);
    }
  }

  static void unlink(UnixPath path) throws UnixException {
    try {
      Disk.remove(DiskChannel.nameOf(path));
    } catch (Disk.Failure failure) {
      throw new UnixException(failure.number);
    }
  }

  static void rmdir(UnixPath path) throws UnixException {
    unlink(path);
  }

  static void rename(UnixPath from, UnixPath to) throws UnixException {
    try {
      Disk.rename(DiskChannel.nameOf(from), DiskChannel.nameOf(to));
    } catch (Disk.Failure failure) {
      throw new UnixException(failure.number);
    }
  }

  static synchronized long opendir(UnixPath path) throws UnixException {
    try {
      listings.add(Arrays.asList(Disk.list(DiskChannel.nameOf(path))).iterator());
      return listings.size();
    } catch (Disk.Failure failure) {
      throw new UnixException(failure.number);
    }
  }

  static synchronized byte[] readdir(long listing) {
    Iterator<String> names = listings.get((int) listing - 1);
    return names.hasNext() ? Util.toBytes(names.next()) : null;
  }

  static void closedir(long listing) {}
}
