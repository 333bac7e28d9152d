package java.io;

import java.util.Arrays;
import tine.machine.Failures;
import tine.machine.Machine;

/** A place in a file of the Disk. */
public final class OpenFile {
  public static final int READ = 1;
  public static final int WRITE = 2;
  public static final int APPEND = 4;
  public static final int TRUNCATE = 8;
  public static final int CREATE = 16;
  public static final int EXCLUSIVE = 32;

  private static final int LONGEST = 1 << 26;

  private final Disk file;
  private final int flags;
  private long position;

  public OpenFile(String path, int flags) throws Disk.Failure {
    this.flags = flags;
    file = has(CREATE) ? Disk.create(path, false, !has(EXCLUSIVE)) : Disk.find(path);
    if (file.isFolder() && has(WRITE)) {
      throw new Disk.Failure(Disk.IS_FOLDER);
    }
    if (has(TRUNCATE)) {
      resize(0);
    }
  }

  /** As the streams of java.io open one. */
  static OpenFile forStream(String path, int flags) throws FileNotFoundException {
    try {
      OpenFile opened = new OpenFile(path, flags);
      if (opened.file.isFolder()) {
        throw new Disk.Failure(Disk.IS_FOLDER);
      }
      return opened;
    } catch (Disk.Failure failure) {
      throw new FileNotFoundException(path + " (" + failure.getMessage() + ")");
    }
  }

  public static OpenFile behind(FileDescriptor descriptor) {
    OpenFile opened = ((FileDescriptorModel) (Object) descriptor).file;
    if (opened == null) {
      throw Failures.unsupported("this use of a standard stream's descriptor");
    }
    return opened;
  }

  static OpenFile of(FileDescriptor descriptor) throws IOException {
    if (!descriptor.valid()) {
      throw new IOException("Stream Closed");
    }
    return behind(descriptor);
  }

  void attach(FileDescriptor descriptor) {
    FileDescriptorModel own = (FileDescriptorModel) (Object) descriptor;
    own.file = this;
    own.fd = 3;
  }

  static void checkRange(byte[] bytes, int start, int count) {
    if (start < 0 | count < 0 | bytes.length - start < count) {
      throw new IndexOutOfBoundsException();
    }
  }

  static int read(FileDescriptor descriptor, byte[] bytes, int start, int count)
      throws IOException {
    checkRange(bytes, start, count);
    return count == 0 ? 0 : of(descriptor).read(bytes, start, count);
  }

  static int readByte(FileDescriptor descriptor) throws IOException {
    byte[] one = new byte[1];
    return read(descriptor, one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  static void write(FileDescriptor descriptor, byte[] bytes, int start, int count)
      throws IOException {
    checkRange(bytes, start, count);
    int number = ((FileDescriptorModel) (Object) descriptor).fd;
    if (number == 1 || number == 2) {
      Machine.output(number, Machine.element(bytes, start, 0), count);
    } else if (count != 0) {
      of(descriptor).write(bytes, start, count);
    }
  }

  public boolean has(int flag) {
    return (flags & flag) != 0;
  }

  public long size() {
    return file.size();
  }

  public long position() {
    synchronized (Disk.class) {
      return has(APPEND) ? file.size : position;
    }
  }

  public void seek(long place) throws IOException {
    if (place < 0) {
      throw new IOException(Disk.describe(Disk.INVALID));
    }
    synchronized (Disk.class) {
      position = place;
    }
  }

  /** What lies past the size is zero. */
  public void resize(long size) {
    if (size < 0 || size > LONGEST) {
      throw Failures.unsupported("a file of more than 64 MB");
    }
    synchronized (Disk.class) {
      if (size < file.size || size > file.bytes.length) {
        file.bytes = Arrays.copyOf(file.bytes, (int) (size < file.size ? size : 2 * size));
      }
      file.size = (int) size;
    }
  }

  public int read(byte[] bytes, int start, int most) throws IOException {
    if (file.isFolder() || !has(READ)) {
      throw new IOException(
          file.isFolder() ? Disk.describe(Disk.IS_FOLDER) : "Bad file descriptor");
    }
    synchronized (Disk.class) {
      if (position >= file.size) {
        return -1;
      }
      int count = Math.min(most, file.size - (int) position);
      System.arraycopy(file.bytes, (int) position, bytes, start, count);
      position += count;
      return count;
    }
  }

  public void write(byte[] bytes, int start, int count) throws IOException {
    if (!has(WRITE)) {
      throw new IOException("Bad file descriptor");
    }
    synchronized (Disk.class) {
      long place = position();
      resize(Math.max(file.size, Math.min(place, LONGEST) + count));
      System.arraycopy(bytes, start, file.bytes, (int) place, count);
      position = place + count;
    }
  }
}
