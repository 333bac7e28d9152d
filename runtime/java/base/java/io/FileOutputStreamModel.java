package java.io;

final class FileOutputStreamModel {
  private FileDescriptor fd;

  void open0(String path, boolean appends) throws FileNotFoundException {
    int flags = OpenFile.WRITE | OpenFile.CREATE | (appends ? OpenFile.APPEND : OpenFile.TRUNCATE);
    OpenFile.forStream(path, flags).attach(fd);
  }

  void write(int value, boolean appends) throws IOException {
    OpenFile.write(fd, new byte[] {(byte) value}, 0, 1);
  }

  void writeBytes(byte[] bytes, int start, int count, boolean appends) throws IOException {
    OpenFile.write(fd, bytes, start, count);
  }
}
