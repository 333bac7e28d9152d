// Streams over callbacks, which are called when and with what glibc calls them.
#include "libc/stdio/transfer.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

struct cookie_stream {
  FILE stream;
  cookie_io_functions_t callbacks;
  unsigned char buffer[GLIBC_BUFSIZ];
};

static const cookie_io_functions_t *callbacks_of(FILE *stream) {
  return &((struct cookie_stream *)stream)->callbacks;
}

static long call_read(FILE *stream, unsigned char *bytes, size_t length) {
  cookie_read_function_t *read = callbacks_of(stream)->read;
  return read ? read(stream->cookie, (char *)bytes, length) : -1;
}

static size_t call_write(FILE *stream, const unsigned char *bytes, size_t length) {
  cookie_write_function_t *write = callbacks_of(stream)->write;
  ssize_t count = write && length ? write(stream->cookie, (const char *)bytes, length) : 0;
  return count < 0 ? 0 : count;
}

static size_t read_stream(FILE *stream, unsigned char *bytes, size_t length) {
  return read_through(stream, bytes, length, stream->buf_size == 0, call_read);
}

static size_t write_stream(FILE *stream, const unsigned char *bytes, size_t length) {
  return write_through(stream, bytes, length, call_write);
}

static off_t seek_stream(FILE *stream, off_t offset, int origin) {
  cookie_seek_function_t *seek = callbacks_of(stream)->seek;
  return seek && seek(stream->cookie, &offset, origin) != -1 ? offset : -1;
}

static int close_stream(FILE *stream) {
  cookie_close_function_t *close = callbacks_of(stream)->close;
  return close ? close(stream->cookie) : 0;
}

FILE *fopencookie(void *cookie, const char *mode, cookie_io_functions_t callbacks) {
  if (!*mode || !strchr("rwa", *mode)) {
    errno = EINVAL;
    return NULL;
  }
  struct cookie_stream *opened = malloc(sizeof *opened);
  if (!opened)
    return NULL;
  bool updates = mode[1] == '+' || (mode[1] == 'b' && mode[2] == '+');
  opened->callbacks = callbacks;
  opened->stream = (FILE){
      .flags = (updates        ? 0
                : *mode == 'r' ? F_NOWR
                               : F_NORD) |
               (*mode == 'a' ? F_APP : 0),
      .buf = opened->buffer,
      .buf_size = sizeof opened->buffer,
      .fd = -1,
      .lbf = EOF,
      .lock = -1,
      .cookie = cookie,
      .read = read_stream,
      .write = write_stream,
      .seek = seek_stream,
      .close = close_stream,
  };
  return __ofl_add(&opened->stream);
}
