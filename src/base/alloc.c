#include "base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SMALL_PAGE = 4096, LARGE_BLOCK = 4 << 20 };

void out_of_memory(void) {
  fputs("tine: error: out of memory; set --max-memory below what the machine has\n", stderr);
  _exit(3);
}

static void *checked(void *block) {
  if (!block)
    out_of_memory();
  return block;
}

// Large blocks are tables that are read at random, and with small pages each read misses the TLB.
static void *with_large_pages(void *block, size_t size) {
  size_t lead = (uintptr_t)block % SMALL_PAGE;
  if (UNLIKELY(size >= LARGE_BLOCK))
    madvise((char *)block - lead, size + lead, MADV_HUGEPAGE);
  return block;
}

void *xmalloc(size_t size) { return checked(malloc(size ? size : 1)); }

void *xcalloc(size_t count, size_t size) {
  return with_large_pages(checked(calloc(count ? count : 1, size ? size : 1)), count * size);
}

void *xrealloc(void *block, size_t size) {
  return with_large_pages(checked(realloc(block, size ? size : 1)), size);
}

void *xresize(void *block, size_t size) { return checked(realloc(block, size ? size : 1)); }

void *xreserve(size_t size) {
  void *block =
      mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return checked(block == MAP_FAILED ? NULL : block);
}

void unreserve(void *block, size_t size) { munmap(block, size); }

void *grow_zeroed(void *items, size_t *room, size_t wanted, size_t item_size) {
  size_t old_room = *room;
  *room = wanted + wanted / 8 + SMALL_PAGE / item_size;
  char *grown = xrealloc(items, *room * item_size);
  memset(grown + old_room * item_size, 0, (*room - old_room) * item_size);
  return grown;
}

char *xstrdup(const char *text) { return checked(strdup(text)); }

char *xformat(const char *format, ...) {
  va_list arguments;
  char *text;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  return checked(length < 0 ? NULL : text);
}

void pool_free_block(void *block) { free(block); }

void pool_drain(struct pool *pool) {
  for (size_t grains = 0; grains < POOL_CLASSES; grains++)
    while (pool->spare[grains]) {
      struct pool_block *block = pool->spare[grains];
      pool->spare[grains] = block->next;
      free(block);
    }
  pool->spare_bytes = 0;
}
