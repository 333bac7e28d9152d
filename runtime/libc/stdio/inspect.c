// <stdio_ext.h>, and turning a stream to reading. The state is kept as glibc keeps it, since
// programs also look for themselves.
#include "libc/stdio/gaps.h"
#include "unused.h"
#include <errno.h>
#include <stdio_ext.h>
#include <stdio_impl.h>

int __toread(FILE *stream) {
  if (stream->mode == 0)
    stream->mode = -1;
  if (stream->wpos != stream->wbase)
    stream->write(stream, NULL, 0);
  stream->wpos = stream->wbase = stream->wend = NULL;
  if (stream->flags & F_NORD) {
    stream->flags |= F_ERR;
    errno = EBADF;
    return EOF;
  }
  stream->flags &= ~F_PUTTING;
  stream->read_base = stream->buf;
  stream->pushed_from = 0;
  stream->rpos = stream->rend = stream->buf + stream->buf_size;
  return stream->flags & F_EOF ? EOF : 0;
}

int __freading(FILE *stream) {
  return (stream->flags & F_NOWR) || (!(stream->flags & (F_NORD | F_PUTTING)) && stream->read_base);
}

int __fwriting(FILE *stream) { return (int)(stream->flags & (F_NORD | F_PUTTING)); }
int __freadable(FILE *stream) { return !(stream->flags & F_NORD); }
int __fwritable(FILE *stream) { return !(stream->flags & F_NOWR); }
int __flbf(FILE *stream) { return stream->lbf != EOF; }
size_t __fbufsize(FILE *stream) { return stream->buf_size; }
size_t __fpending(FILE *stream) { return stream->wpos - stream->wbase - __count_gaps(stream); }
int __fsetlocking(UNUSED FILE *stream, UNUSED int kind) { return FSETLOCKING_INTERNAL; }
void _flushlbf(void) { fflush(NULL); }

int __fpurge(FILE *stream) {
  __close_gaps(stream);
  stream->wpos = stream->wbase;
  stream->rend = stream->rpos;
  return 0;
}
