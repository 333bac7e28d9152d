// Reading from a stream's descriptor, in the pieces that glibc asks for: whole blocks go straight
// to the caller, and anything less comes through the buffer.
#include "kernel/kernel.h"
#include "libc/stdio/transfer.h"

static long read_once(FILE *stream, unsigned char *bytes, size_t length) {
  return __syscall_ret(CANCELLATION_POINT(
      __kernel_read_for_stream(stream, stream->fd, bytes, length, bytes == stream->buf)));
}

size_t __stdio_read(FILE *stream, unsigned char *bytes, size_t length) {
  size_t block = stream->buf_size;
  if (!__tine_split(length >= block))
    return read_through(stream, bytes, length, 0, read_once);
  return read_through(stream, bytes, length, block ? length - length % block : length, read_once);
}
