// musl's way to make a stream, with glibc's size of buffer and its check of the descriptor.
#include "libc/stdio/standard_streams.h"
#include <fcntl.h>

#undef BUFSIZ
#define BUFSIZ STREAM_BUFFER_SIZE
#define fdopen __unchecked_fdopen
#include <src/stdio/__fdopen.c> // NOLINT(bugprone-suspicious-include)
#undef fdopen

FILE *fdopen(int descriptor, const char *mode) {
  int flags = fcntl(descriptor, F_GETFL);
  if (flags < 0)
    return NULL;
  if ((flags & O_RDWR) == 0 && (flags & O_WRONLY) != (__fmodeflags(mode) & (O_WRONLY | O_RDWR))) {
    errno = EINVAL;
    return NULL;
  }
  return __fdopen(descriptor, mode);
}
