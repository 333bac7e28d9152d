// Pushing bytes back, of which glibc takes any number.
#include "engine.h"
#include <stdbool.h>
#include <stdio_impl.h>
#include <stdlib.h>

// Moves the unread bytes to a block that has room before them.
static void make_room(FILE *stream) {
  size_t unread = stream->rend - stream->rpos, room = unread + UNGET;
  unsigned char *block = __libc_malloc(room + unread);
  __tine_copy(block + room, stream->rpos, unread);
  __libc_free(stream->backup_base);
  stream->read_base = stream->backup_base = block;
  stream->rpos = block + room;
  stream->rend = stream->rpos + unread;
}

int ungetc(int c, FILE *stream) {
  if (c == EOF)
    return EOF;
  if (!stream->rpos)
    __toread(stream);
  if (!stream->rpos)
    return EOF;
  if (stream->rpos <= stream->read_base)
    make_room(stream);
  unsigned char byte = c, *place = stream->rpos - 1;
  // To glibc, putting back the byte that was read is only a step back.
  bool is_new = __tine_readable(place, 1) ? *place != byte : true;
  size_t unread = stream->rend - place;
  bool is_among_pushed = stream->pushed_from - 1 < unread;
  stream->pushed_from = is_among_pushed ? stream->pushed_from : is_new * unread;
  *(stream->rpos = place) = byte;
  stream->flags &= ~F_EOF;
  return byte;
}
