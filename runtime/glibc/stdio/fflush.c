// fflush and fclose, with what glibc does to input that has not been read.
#include "glibc/stdio/pushback.h"
#include <errno.h>
#include <stdbool.h>
#include <stdio_impl.h>
#include <stdlib.h>

int __musl_fflush(FILE *stream);
int __musl_fclose(FILE *stream);

// Seeks back over the unread bytes and drops them, unless the file cannot seek. If some were pushed
// back, glibc 2.36 does this for those alone.
static int give_back(FILE *stream) {
  size_t unread = stream->rend - stream->rpos;
  if (stream->pushed_from - 1 == unread)
    return 0;
  size_t count = count_pushed(stream) ?: unread;
  if (stream->seek(stream, -(off_t)count, SEEK_CUR) < 0)
    return errno == ESPIPE ? 0 : EOF;
  stream->rpos += count;
  return 0;
}

int fflush(FILE *stream) {
  if (stream && stream->rpos != stream->rend)
    return give_back(stream);
  int result = __musl_fflush(stream);
  if (stream && stream->after_flush)
    stream->after_flush(stream);
  return result;
}
weak_alias(fflush, fflush_unlocked);

// A standard stream outlives its closing, and then neither reads nor writes.
int fclose(FILE *stream) {
  enum { CLOSED = F_NORD | F_NOWR };
  if ((stream->flags & CLOSED) == CLOSED)
    return EOF;
  bool is_standard = stream->flags & F_PERM;
  stream->rpos = stream->rend = NULL;
  if (stream->backup_base)
    __libc_free(stream->backup_base);
  stream->backup_base = NULL;
  int result = __musl_fclose(stream);
  if (is_standard)
    stream->flags |= CLOSED;
  return result;
}
