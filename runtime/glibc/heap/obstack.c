// The functions behind <obstack.h>'s macros.
#include "glibc/heap/obstack.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// glibc's sizes, which a program's allocator sees.
enum { DEFAULT_CHUNK_SIZE = 4064, SPARE_BYTES = 100, DEFAULT_ALIGNMENT = _Alignof(long double) };

int obstack_exit_failure = EXIT_FAILURE;

static void give_up(void) {
  fputs("memory exhausted\n", stderr);
  exit(obstack_exit_failure);
}

void (*obstack_alloc_failed_handler)(void) = give_up;

static char *first_object(const struct obstack *stack, struct obstack_chunk *chunk) {
  return chunk->contents + (-(uintptr_t)chunk->contents & stack->alignment_mask);
}

static struct obstack_chunk *allocate(const struct obstack *stack, long size) {
  struct obstack_chunk *chunk =
      stack->use_extra_arg ? ((void *(*)(void *, long))stack->chunkfun)(stack->extra_arg, size)
                           : ((void *(*)(long))stack->chunkfun)(size);
  if (!chunk) {
    obstack_alloc_failed_handler();
    abort();
  }
  *chunk = (struct obstack_chunk){(char *)chunk + size, stack->chunk};
  return chunk;
}

// Returns the chunk before it.
static struct obstack_chunk *release(const struct obstack *stack, struct obstack_chunk *chunk) {
  struct obstack_chunk *previous = chunk->previous;
  if (stack->use_extra_arg)
    ((void (*)(void *, void *))stack->freefun)(stack->extra_arg, chunk);
  else
    ((void (*)(void *))stack->freefun)(chunk);
  return previous;
}

static void enter(struct obstack *stack, struct obstack_chunk *chunk, char *object, size_t size) {
  stack->chunk = chunk;
  stack->chunk_limit = chunk->limit;
  stack->object_base = object;
  stack->next_free = object + size;
}

static int begin(struct obstack *stack, int size, int alignment) {
  stack->chunk_size = size ? size : DEFAULT_CHUNK_SIZE;
  stack->alignment_mask = (alignment ? alignment : DEFAULT_ALIGNMENT) - 1;
  struct obstack_chunk *chunk = allocate(stack, stack->chunk_size);
  enter(stack, chunk, first_object(stack, chunk), 0);
  return 1;
}

int _obstack_begin(struct obstack *stack, int size, int alignment, void *get, void *put) {
  *stack = (struct obstack){.chunkfun = get, .freefun = put};
  return begin(stack, size, alignment);
}

int _obstack_begin_1(struct obstack *stack, int size, int alignment, void *get, void *put,
                     void *argument) {
  *stack = (struct obstack){
      .chunkfun = get, .freefun = put, .extra_arg = argument, .use_extra_arg = true};
  return begin(stack, size, alignment);
}

void _obstack_newchunk(struct obstack *stack, int length) {
  long used = stack->next_free - stack->object_base;
  long size = used + length + used / 8 + stack->alignment_mask + SPARE_BYTES;
  struct obstack_chunk *chunk =
      allocate(stack, size > stack->chunk_size ? size : stack->chunk_size);
  char *object = memcpy(first_object(stack, chunk), stack->object_base, used);
  if (!stack->maybe_empty_object && stack->object_base == first_object(stack, stack->chunk))
    chunk->previous = release(stack, stack->chunk);
  enter(stack, chunk, object, used);
  stack->maybe_empty_object = false;
}

static bool holds(const struct obstack_chunk *chunk, const void *object) {
  return (uintptr_t)object > (uintptr_t)chunk && (uintptr_t)object <= (uintptr_t)chunk->limit;
}

void obstack_free(struct obstack *stack, void *object) {
  struct obstack_chunk *chunk = stack->chunk;
  for (; chunk && !holds(chunk, object); chunk = release(stack, chunk))
    stack->maybe_empty_object = true;
  if (chunk)
    enter(stack, chunk, object, 0);
  else if (object)
    abort();
}
weak_alias(obstack_free, _obstack_free);

int _obstack_memory_used(const struct obstack *stack) {
  long total = 0;
  for (const struct obstack_chunk *chunk = stack->chunk; chunk; chunk = chunk->previous)
    total += chunk->limit - (const char *)chunk;
  return (int)total;
}
