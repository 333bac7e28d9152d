package java.io;

final class FileDescriptorModel {
  int fd;
  OpenFile file; // null for a standard stream

  static long getHandle(int number) {
    return -1;
  }

  static boolean getAppend(int number) {
    return false;
  }

  void sync() throws SyncFailedException {
    if (fd < 0 || file == null) {
      throw new SyncFailedException("sync failed");
    }
  }

  void close0() {
    fd = -1;
  }
}
