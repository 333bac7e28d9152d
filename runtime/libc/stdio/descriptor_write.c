// Writing a stream's bytes to its descriptor.
#include <stdio_impl.h>

// Returns how many bytes were written. A symbolic length forks only if they are not all taken.
static size_t write_all(int descriptor, const unsigned char *bytes, size_t length) {
  for (size_t done = 0;;) {
    long count = syscall(SYS_write, descriptor, bytes + done, length - done);
    if ((size_t)count == length - done)
      return length;
    if (count < 0)
      return done;
    done += count;
  }
}

size_t __stdio_write(FILE *stream, const unsigned char *bytes, size_t length) {
  size_t waiting = stream->wpos - stream->wbase, written = 0;
  if (!waiting || write_all(stream->fd, stream->wbase, waiting) == waiting) {
    if (!waiting || length)
      written = write_all(stream->fd, bytes, length);
    if (written == length) {
      stream->wpos = stream->wbase = stream->buf;
      stream->wend = stream->buf + stream->buf_size;
      return length;
    }
  }
  stream->wpos = stream->wbase = stream->wend = NULL;
  stream->flags |= F_ERR;
  return written;
}
