// Reading from a stream's descriptor, in the pieces that glibc asks for: whole blocks go straight
// to the caller, and anything less comes through the buffer.
#include "kernel/kernel.h"
#include <stdbool.h>
#include <stdio_impl.h>

size_t __stdio_read(FILE *stream, unsigned char *bytes, size_t length) {
  size_t block = stream->buf_size;
  bool direct = __tine_split(length >= block);
  size_t wanted = !direct ? block : block ? length - length % block : length;
  long count = __syscall_ret(
      __kernel_read_for_stream(stream, stream->fd, direct ? bytes : stream->buf, wanted, !direct));
  // A symbolic position in the buffer would make every later read a symbolic one.
  count = (long)__tine_split(count);
  if (count <= 0) {
    stream->flags |= count ? F_ERR : F_EOF;
    return 0;
  }
  if (direct)
    return count;
  size_t taken = __tine_split(length < (size_t)count ? length : (size_t)count);
  __tine_copy(bytes, stream->buf, taken);
  stream->rpos = stream->buf + taken;
  stream->rend = stream->buf + count;
  return taken;
}
