package java.io;

final class FileInputStreamModel {
  private FileDescriptor fd;

  void open0(String path) throws FileNotFoundException {
    OpenFile.forStream(path, OpenFile.READ).attach(fd);
  }

  int read0() throws IOException {
    return OpenFile.readByte(fd);
  }

  int readBytes(byte[] bytes, int start, int count) throws IOException {
    return OpenFile.read(fd, bytes, start, count);
  }

  long length0() throws IOException {
    return OpenFile.of(fd).size();
  }

  long position0() throws IOException {
    return OpenFile.of(fd).position();
  }

  long skip0(long count) throws IOException {
    OpenFile.of(fd).seek(position0() + count);
    return count;
  }

  int available0() throws IOException {
    return (int) Math.max(0, length0() - position0());
  }
}
