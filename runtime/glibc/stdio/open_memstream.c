// Streams over a block that grows. As in glibc, the program learns of the block and its size only
// at fflush and fclose, and the size is then the position.
#include "engine.h"
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio_impl.h>
#include <stdlib.h>

struct growing_stream {
  FILE stream;
  char **told_bytes;
  size_t *told_size;
  char *bytes;
  size_t capacity, position, end;
};

static bool reserve(struct growing_stream *memory, size_t needed) {
  if (needed < memory->capacity)
    return true;
  size_t capacity = 2 * memory->capacity > needed ? 2 * memory->capacity : needed + 1;
  char *moved = realloc(memory->bytes, capacity);
  if (!moved)
    return false;
  __tine_fill(moved + memory->capacity, 0, capacity - memory->capacity);
  memory->bytes = moved;
  memory->capacity = capacity;
  return true;
}

static size_t write_memory(FILE *stream, const unsigned char *bytes, size_t length) {
  struct growing_stream *memory = stream->cookie;
  if (!reserve(memory, memory->position + length)) {
    stream->flags |= F_ERR;
    return 0;
  }
  __tine_copy(memory->bytes + memory->position, bytes, length);
  memory->position += length;
  return length;
}

static off_t seek_memory(FILE *stream, off_t offset, int origin) {
  struct growing_stream *memory = stream->cookie;
  // To glibc 2.36, the stream ends at its position, unless that is its start.
  memory->end = memory->position ?: memory->end;
  offset += (off_t)(origin == SEEK_CUR ? memory->position : origin == SEEK_END ? memory->end : 0);
  if ((unsigned long long)offset > SSIZE_MAX) {
    errno = EINVAL;
    return -1;
  }
  if (!reserve(memory, (size_t)offset))
    return -1;
  memory->position = (size_t)offset;
  return offset;
}

static void tell_program(FILE *stream) {
  const struct growing_stream *memory = stream->cookie;
  *memory->told_bytes = memory->bytes;
  *memory->told_size = memory->position;
}

static int close_memory(FILE *stream) {
  struct growing_stream *memory = stream->cookie;
  memory->bytes = __libc_realloc(memory->bytes, memory->position + 1);
  memory->bytes[memory->position] = '\0';
  tell_program(stream);
  return 0;
}

FILE *open_memstream(char **bytes, size_t *size) {
  struct growing_stream *memory = malloc(sizeof *memory);
  char *block = memory ? calloc(GLIBC_BUFSIZ, 1) : NULL;
  if (!block) {
    free(memory);
    return NULL;
  }
  *memory = (struct growing_stream){
      .stream = {.flags = F_NORD | F_OWN_BUFFER,
                 .buf = memory->stream.short_buffer,
                 .fd = -1,
                 .lbf = EOF,
                 .lock = -1,
                 .mode = -1,
                 .cookie = memory,
                 .write = write_memory,
                 .seek = seek_memory,
                 .close = close_memory,
                 .after_flush = tell_program},
      .told_bytes = bytes,
      .told_size = size,
      .bytes = block,
      .capacity = GLIBC_BUFSIZ,
  };
  return __ofl_add(&memory->stream);
}
