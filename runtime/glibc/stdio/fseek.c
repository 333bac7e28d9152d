// Seeking in a stream. As in glibc, what was pushed back is dropped even if that fails.
#include "glibc/stdio/pushback.h"
#include <errno.h>

int __fseeko_unlocked(FILE *stream, off_t offset, int origin) {
  if (origin != SEEK_SET && origin != SEEK_CUR && origin != SEEK_END) {
    errno = EINVAL;
    return -1;
  }
  if (origin == SEEK_CUR)
    offset -= stream->rend - stream->rpos;
  stream->rpos += count_pushed(stream);
  if (stream->wpos != stream->wbase) {
    stream->write(stream, NULL, 0);
    if (!stream->wpos)
      return -1;
  }
  stream->wpos = stream->wbase = stream->wend = NULL;
  stream->flags &= ~F_PUTTING;
  if (stream->seek(stream, offset, origin) < 0)
    return -1;
  stream->rpos = stream->rend = NULL;
  stream->flags &= ~F_EOF;
  return 0;
}
weak_alias(__fseeko_unlocked, __fseeko);
weak_alias(__fseeko_unlocked, fseeko);
#undef fseeko64
weak_alias(__fseeko_unlocked, fseeko64);

int fseek(FILE *stream, long offset, int origin) {
  return __fseeko_unlocked(stream, offset, origin);
}
