package sun.nio.fs;

import java.io.Closeable;
import java.io.Disk;
import java.io.IOException;
import java.io.OpenFile;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.OpenOption;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import tine.machine.Failures;

public final class DiskChannel extends FileChannel {
  private final OpenFile file;
  private final Closeable stream; // that it belongs to, or null

  public DiskChannel(OpenFile file, Closeable stream) {
    this.file = file;
    this.stream = stream;
  }

  DiskChannel(UnixPath path, Set<? extends OpenOption> options) throws Disk.Failure {
    this(new OpenFile(nameOf(path), flagsOf(options)), null);
  }

  static String nameOf(UnixPath path) {
    return path.isEmpty() ? "." : path.toString();
  }

  private static int flagsOf(Set<? extends OpenOption> options) {
    boolean reads = options.contains(StandardOpenOption.READ);
    boolean appends = options.contains(StandardOpenOption.APPEND);
    boolean truncates = options.contains(StandardOpenOption.TRUNCATE_EXISTING);
    if (options.contains(StandardOpenOption.DELETE_ON_CLOSE)) {
      throw Failures.unsupported("a file that is deleted when it is closed");
    }
    if (appends && (reads || truncates)) {
      throw new IllegalArgumentException(
          reads ? "READ + APPEND not allowed" : "APPEND + TRUNCATE_EXISTING not allowed");
    }
    if (!appends && !options.contains(StandardOpenOption.WRITE)) {
      return OpenFile.READ;
    }
    return OpenFile.WRITE | (reads ? OpenFile.READ : 0) | (appends ? OpenFile.APPEND : 0)
        | (truncates ? OpenFile.TRUNCATE : 0)
        | (options.contains(StandardOpenOption.CREATE) ? OpenFile.CREATE : 0)
        | (options.contains(StandardOpenOption.CREATE_NEW) ? OpenFile.CREATE | OpenFile.EXCLUSIVE
                                                           : 0);
  }

  private OpenFile opened() throws ClosedChannelException {
    if (!isOpen()) {
      throw new ClosedChannelException();
    }
    return file;
  }

  private static void checkSize(long size) {
    if (size < 0) {
      throw new IllegalArgumentException();
    }
  }

  private void checkWritable() throws ClosedChannelException {
    if (!opened().has(OpenFile.WRITE)) {
      throw new NonWritableChannelException();
    }
  }

  @Override
  public int read(ByteBuffer buffer) throws IOException {
    if (!opened().has(OpenFile.READ)) {
      throw new NonReadableChannelException();
    }
    if (buffer.isReadOnly()) {
      throw new IllegalArgumentException("Read-only buffer");
    }
    if (!buffer.hasRemaining()) {
      return 0;
    }
    int count =
        file.read(buffer.array(), buffer.arrayOffset() + buffer.position(), buffer.remaining());
    buffer.position(buffer.position() + Math.max(count, 0));
    return count;
  }

  @Override
  public int write(ByteBuffer buffer) throws IOException {
    checkWritable();
    byte[] bytes = new byte[buffer.remaining()];
    buffer.get(bytes);
    if (bytes.length > 0) {
      file.write(bytes, 0, bytes.length);
    }
    return bytes.length;
  }

  @Override
  public long position() throws IOException {
    return opened().position();
  }

  @Override
  public FileChannel position(long place) throws IOException {
    checkSize(place);
    opened().seek(place);
    return this;
  }

  @Override
  public long size() throws IOException {
    return opened().size();
  }

  @Override
  public FileChannel truncate(long size) throws IOException {
    checkSize(size);
    checkWritable();
    file.resize(Math.min(size, size()));
    return position(Math.min(size, position()));
  }

  @Override
  public void force(boolean includesAttributes) throws IOException {
    opened();
  }

  @Override
  protected void implCloseChannel() throws IOException {
    if (stream != null) {
      stream.close();
    }
  }

  private static Error refused() {
    return Failures.unsupported("this use of a FileChannel");
  }

  @Override
  public long read(ByteBuffer[] buffers, int start, int count) {
    throw refused();
  }

  @Override
  public long write(ByteBuffer[] buffers, int start, int count) {
    throw refused();
  }

  @Override
  public int read(ByteBuffer buffer, long place) {
    throw refused();
  }

  @Override
  public int write(ByteBuffer buffer, long place) {
    throw refused();
  }

  @Override
  public long transferTo(long place, long count, WritableByteChannel to) {
    throw refused();
  }

  @Override
  public long transferFrom(ReadableByteChannel from, long place, long count) {
    throw refused();
  }

  @Override
  public MappedByteBuffer map(MapMode mode, long place, long size) {
    throw refused();
  }

  @Override
  public FileLock lock(long place, long size, boolean isShared) {
    throw refused();
  }

  @Override
  public FileLock tryLock(long place, long size, boolean isShared) {
    throw refused();
  }
}
