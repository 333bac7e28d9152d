// Choosing a stream's buffer. As in glibc, all of the program's buffer is used, and a stream that
// has had no buffer keeps to one byte.
#include "engine.h"
#include "libc/stdio/standard_streams.h"

// Without a buffer, one byte of input is held just before `buf`.
static void use_short_buffer(FILE *stream, size_t size) {
  stream->buf = stream->short_buffer + 1;
  stream->buf_size = size;
}

static void leave_buffer(FILE *stream) {
  stream->wpos = stream->wbase = stream->wend = stream->rpos = stream->rend = NULL;
  stream->flags &= ~F_PUTTING;
}

int setvbuf(FILE *restrict stream, char *restrict buffer, int kind, size_t size) {
  if (kind != _IOFBF && kind != _IOLBF && kind != _IONBF)
    return EOF;
  if (stream->flags & F_OWN_BUFFER)
    return 0;
  if (buffer || kind == _IONBF) {
    if (fflush(stream) != 0)
      return EOF;
    leave_buffer(stream);
    use_short_buffer(stream, 0);
    if (kind == _IOLBF && !size)
      __tine_unpredictable("it buffers lines in no bytes");
    if (kind != _IONBF && size) {
      stream->buf = (unsigned char *)buffer;
      stream->buf_size = size;
    }
  } else if (stream->buf_size == 0) {
    leave_buffer(stream);
    use_short_buffer(stream, 1);
    // This is standard error, before its first use.
    if (stream->mode == 0 && !(stream->flags & F_SVB))
      stream->buf = __tine_map(stream->buf_size = STREAM_BUFFER_SIZE, 1);
  }
  stream->lbf = kind == _IOLBF && stream->buf_size ? '\n' : EOF;
  stream->flags |= F_SVB;
  return 0;
}

void setbuffer(FILE *stream, char *buffer, size_t size) {
  setvbuf(stream, buffer, buffer ? _IOFBF : _IONBF, size);
}

void setbuf(FILE *restrict stream, char *restrict buffer) {
  setbuffer(stream, buffer, GLIBC_BUFSIZ);
}
