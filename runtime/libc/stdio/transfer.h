// Moving bytes between a stream's buffer and what lies under the stream: a descriptor or callbacks.
#pragma once
#include "engine.h"
#include <stdbool.h>
#include <stdio_impl.h>

// As read(2).
typedef long raw_read(FILE *stream, unsigned char *bytes, size_t length);
// Returns how many bytes were written. Fewer than all is an error.
typedef size_t raw_write(FILE *stream, const unsigned char *bytes, size_t length);

// Reads `direct` bytes straight to the caller or, if that is 0, fills the buffer and gives from it.
static inline size_t read_through(FILE *stream, unsigned char *bytes, size_t length, size_t direct,
                                  raw_read *read) {
  // A symbolic position in the buffer would make every later read a symbolic one.
  long count = (long)__tine_split(direct ? read(stream, bytes, direct)
                                         : read(stream, stream->buf, stream->buf_size));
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

// Writes what is in the buffer, and then the bytes.
static inline size_t write_through(FILE *stream, const unsigned char *bytes, size_t length,
                                   raw_write *write) {
  size_t waiting = stream->wpos - stream->wbase, written = 0;
  if (!waiting || write(stream, stream->wbase, waiting) == waiting) {
    if (!waiting || length)
      written = write(stream, bytes, length);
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
