// Allocation. Running out of host memory is not recoverable: it ends Tine with status 3.
#pragma once
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

_Noreturn void out_of_memory(void);
void *xmalloc(size_t size) __attribute__((returns_nonnull, malloc));
void *xcalloc(size_t count, size_t size) __attribute__((returns_nonnull, malloc));
void *xrealloc(void *block, size_t size) __attribute__((returns_nonnull));
// For blocks of which little may be used. The second is zeroed, and is freed with `unreserve`.
void *xresize(void *block, size_t size) __attribute__((returns_nonnull));
void *xreserve(size_t size) __attribute__((returns_nonnull, malloc));
void unreserve(void *block, size_t size);
// Makes room for `wanted` items, and zeroes the new ones. Zeroing makes them resident, so this
// leaves less to spare than a vector does.
void *grow_zeroed(void *items, size_t *room, size_t wanted, size_t item_size);
char *xstrdup(const char *text) __attribute__((returns_nonnull));
char *xformat(const char *format, ...) __attribute__((returns_nonnull, format(printf, 1, 2)));

static inline uint64_t min_u64(uint64_t a, uint64_t b) { return a < b ? a : b; }
static inline uint64_t max_u64(uint64_t a, uint64_t b) { return a > b ? a : b; }

enum { POOL_GRAIN = 16, POOL_CLASSES = 129, POOL_SPARE_BYTES = 4 << 20 };

// The counted allocator, for what states are made of. It keeps a few freed blocks of each small
// size, because forks and calls allocate and free the same sizes at a high rate. Zero is empty.
struct pool {
  size_t bytes;                         // handed out and not yet returned
  size_t spare_bytes, more_spare_bytes; // the second may be kept beyond POOL_SPARE_BYTES
  struct pool_block {
    struct pool_block *next;
  } *spare[POOL_CLASSES];
};

static inline void *pool_take(struct pool *pool, size_t size) {
  size_t grains = (size + POOL_GRAIN - 1) / POOL_GRAIN;
  pool->bytes += grains * POOL_GRAIN;
  if (LIKELY(grains < POOL_CLASSES && pool->spare[grains])) {
    struct pool_block *block = pool->spare[grains];
    pool->spare[grains] = block->next;
    pool->spare_bytes -= grains * POOL_GRAIN;
    return block;
  }
  return xmalloc(grains * POOL_GRAIN);
}

void pool_free_block(void *block);

// `size` is the size that the block was taken with, and is not zero.
static inline void pool_give(struct pool *pool, void *block, size_t size) {
  size_t grains = (size + POOL_GRAIN - 1) / POOL_GRAIN;
  pool->bytes -= grains * POOL_GRAIN;
#ifndef TINE_SANITIZED // a reused block would hide a use after free from the sanitizer
  if (LIKELY(grains < POOL_CLASSES &&
             pool->spare_bytes < POOL_SPARE_BYTES + pool->more_spare_bytes)) {
    struct pool_block *spare = block;
    spare->next = pool->spare[grains];
    pool->spare[grains] = spare;
    pool->spare_bytes += grains * POOL_GRAIN;
    return;
  }
#endif
  pool_free_block(block);
}

// Returns the spare blocks to the system. Call it before a pool goes out of scope.
void pool_drain(struct pool *pool);
