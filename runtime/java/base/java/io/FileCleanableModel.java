package java.io;

final class FileCleanableModel {
  static void register(FileDescriptor descriptor) {}
}
