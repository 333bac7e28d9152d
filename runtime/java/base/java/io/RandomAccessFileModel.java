package java.io;

final class RandomAccessFileModel {
  private FileDescriptor fd;
  private boolean rw;

  void open0(String path, int mode) throws FileNotFoundException {
    OpenFile.forStream(path, OpenFile.READ | (rw ? OpenFile.WRITE | OpenFile.CREATE : 0))
        .attach(fd);
  }

  int read0() throws IOException {
    return OpenFile.readByte(fd);
  }

  int readBytes(byte[] bytes, int start, int count) throws IOException {
    return OpenFile.read(fd, bytes, start, count);
  }

  void write0(int value) throws IOException {
    OpenFile.write(fd, new byte[] {(byte) value}, 0, 1);
  }

  void writeBytes(byte[] bytes, int start, int count) throws IOException {
    OpenFile.write(fd, bytes, start, count);
  }

  long getFilePointer() throws IOException {
    return OpenFile.of(fd).position();
  }

  void seek0(long place) throws IOException {
    OpenFile.of(fd).seek(place);
  }

  long length() throws IOException {
    return OpenFile.of(fd).size();
  }

  void setLength(long size) throws IOException {
    OpenFile file = OpenFile.of(fd);
    if (size < 0 || !rw) {
      throw new IOException(Disk.describe(Disk.INVALID));
    }
    file.resize(size);
    file.seek(Math.min(size, file.position()));
  }
}
