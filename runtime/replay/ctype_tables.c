// The macros of ctype.h index tables in libc, which AddressSanitizer does not guard. With
// REPLAY_WRAP_CTYPE they index copies that it does.
#include "replay.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
void __asan_poison_memory_region(const volatile void *address, size_t size) __attribute__((weak));
void __asan_unpoison_memory_region(const volatile void *address, size_t size) __attribute__((weak));

enum { NEGATIVE_ENTRIES = 128, ENTRIES = 384, PAGE_BYTES = 4096, PAGES = 2 };

// Any int leads into the guard, if the address space has room for that.
static const size_t GUARD_BYTES = (size_t)1 << (sizeof(size_t) == 8 ? 34 : 22);

struct table {
  const void *original; // it changes with the locale
  char *pages;
  const void *copy;
};

static const void *guarded(struct table *table, const void *original, size_t entry_bytes) {
  if (table->original == original)
    return table->copy;
  if (!table->pages) {
    char *reserved =
        mmap(NULL, 2 * GUARD_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (reserved == MAP_FAILED ||
        mprotect(reserved + GUARD_BYTES, PAGES * PAGE_BYTES, PROT_READ | PROT_WRITE) != 0)
      return original;
    table->pages = reserved + GUARD_BYTES;
    __asan_poison_memory_region(table->pages, PAGES * PAGE_BYTES);
  }
  char *start = table->pages + PAGE_BYTES;
  size_t before = NEGATIVE_ENTRIES * entry_bytes;
  __asan_unpoison_memory_region(start, ENTRIES * entry_bytes);
  memcpy(start, (const char *)original - before, ENTRIES * entry_bytes);
  table->original = original;
  return table->copy = start + before;
}

#define WRAP_TABLE(type, name)                                 \
  const type **__real_##name(void);                            \
  const type **__wrap_##name(void);                            \
  const type **__wrap_##name(void) {                           \
    static struct table table;                                 \
    static const type *entries;                                \
    entries = guarded(&table, *__real_##name(), sizeof(type)); \
    return &entries;                                           \
  }

WRAP_TABLE(unsigned short, __ctype_b_loc)
WRAP_TABLE(int32_t, __ctype_tolower_loc)
WRAP_TABLE(int32_t, __ctype_toupper_loc)
// NOLINTEND(bugprone-reserved-identifier)
