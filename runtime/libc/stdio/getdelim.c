// Reading a line into a block that grows as glibc's does.
#include "engine.h"
#include <limits.h>
#include <stdbool.h>
#include <stdio_impl.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_SIZE = 120 };

static bool reserve(char **line, size_t *size, size_t needed) {
  if (needed <= *size)
    return true;
  size_t larger = needed > 2 * *size ? needed : 2 * *size;
  char *moved = realloc(*line, larger);
  if (!moved)
    return false;
  *line = moved;
  *size = larger;
  return true;
}

// Makes sure that the stream's buffer has a byte.
static bool refill(FILE *stream) {
  if (stream->rpos != stream->rend)
    return true;
  int c = __uflow(stream);
  if (c != EOF)
    *--stream->rpos = c;
  return c != EOF;
}

ssize_t getdelim(char **restrict line, size_t *restrict size, int delimiter,
                 FILE *restrict stream) {
  if (!line || !size) {
    errno = EINVAL;
    return -1;
  }
  if (stream->flags & F_ERR)
    return -1;
  if (!*line || !*size) {
    *line = malloc(*size = FIRST_SIZE);
    if (!*line)
      return -1;
  }
  size_t length = 0;
  for (const unsigned char *found = NULL; !found && refill(stream);) {
    found = memchr(stream->rpos, delimiter, stream->rend - stream->rpos);
    size_t count = __tine_split((found ? found + 1 : stream->rend) - stream->rpos);
    if (!reserve(line, size, length + count + 1))
      return -1;
    __tine_copy(*line + length, stream->rpos, count);
    stream->rpos += count;
    length += count;
    (*line)[length] = '\0';
  }
  return length ? (ssize_t)length : -1;
}
weak_alias(getdelim, __getdelim);
