// Writing a stream's bytes to its descriptor.
#include "libc/stdio/transfer.h"

// A symbolic length forks only if the bytes are not all taken.
static size_t write_all(FILE *stream, const unsigned char *bytes, size_t length) {
  for (size_t done = 0;;) {
    long count = syscall_cp(SYS_write, stream->fd, bytes + done, length - done);
    if ((size_t)count == length - done)
      return length;
    if (count < 0)
      return done;
    done += count;
  }
}

size_t __stdio_write(FILE *stream, const unsigned char *bytes, size_t length) {
  return write_through(stream, bytes, length, write_all);
}
