// Streams over a block of fixed size, which fill it and end its text as glibc's do.
#include "engine.h"
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct memory {
  char *bytes;
  size_t size, position, end;
  bool appends, is_owned;
};

static ssize_t read_memory(void *cookie, char *to, size_t length) {
  struct memory *memory = cookie;
  size_t left = memory->position < memory->end ? memory->end - memory->position : 0;
  length = __tine_split(length < left ? length : left);
  __tine_copy(to, memory->bytes + memory->position, length);
  memory->position += length;
  return (ssize_t)length;
}

static ssize_t write_memory(void *cookie, const char *from, size_t length) {
  struct memory *memory = cookie;
  size_t start = memory->appends ? memory->end : memory->position;
  // Bytes that end with a NUL get no other. This forks only when the block is full.
  bool needs_nul = from[length - 1] != '\0';
  if (length > memory->size - start) {
    if (memory->position + needs_nul >= memory->size) {
      errno = ENOSPC;
      return 0;
    }
    length = memory->size - start;
  }
  __tine_copy(memory->bytes + start, from, length);
  memory->position = start + length;
  if (memory->position <= memory->end)
    return (ssize_t)length;
  memory->end = memory->position;
  if (memory->end < memory->size || !memory->appends) {
    char *last = memory->bytes + memory->end - (memory->end == memory->size);
    *last &= (char)(needs_nul - 1);
  }
  return (ssize_t)length;
}

static int seek_memory(void *cookie, off_t *offset, int origin) {
  struct memory *memory = cookie;
  *offset += (off_t)(origin == SEEK_CUR ? memory->position : origin == SEEK_END ? memory->end : 0);
  if ((unsigned long long)*offset > memory->size) {
    __tine_unpredictable("it seeks out of a memory stream, after which glibc's position may move");
    errno = EINVAL;
    return -1;
  }
  memory->position = (size_t)*offset;
  return 0;
}

static int close_memory(void *cookie) {
  struct memory *memory = cookie;
  if (memory->is_owned)
    free(memory->bytes);
  __libc_free(memory);
  return 0;
}

FILE *fmemopen(void *restrict bytes, size_t size, const char *restrict mode) {
  char *block = bytes ? bytes : calloc(size, 1);
  if (!block)
    return NULL;
  if (bytes && mode[0] == 'w' && mode[1] == '+')
    *block = '\0';
  struct memory *memory = __libc_malloc(sizeof *memory);
  *memory = (struct memory){block, size, .appends = *mode == 'a', .is_owned = !bytes};
  memory->end = *mode == 'r' ? size : memory->appends ? strnlen(block, size) : 0;
  memory->position = memory->appends ? memory->end : 0;
  FILE *stream = fopencookie(
      memory, mode, (cookie_io_functions_t){read_memory, write_memory, seek_memory, close_memory});
  if (!stream)
    close_memory(memory);
  return stream;
}
