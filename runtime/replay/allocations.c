// Makes chosen allocations fail. With REPLAY_WRAP the linker sends here the calls that the program
// makes itself, and not those inside libc: the same calls that the engine counts.
#include "replay.h"

#include <errno.h>
#include <stdlib.h>

static bool next_call_fails(void) {
  static unsigned long calls;
  calls++;
  for (const char *list = tine_replay_failed_allocations(); *list;) {
    unsigned long number = 0;
    for (; *list >= '0' && *list <= '9'; list++)
      number = number * 10 + (unsigned long)(*list - '0');
    if (number == calls)
      return true;
    list += *list != 0;
  }
  return false;
}

static void *no_memory(void) {
  errno = ENOMEM;
  return NULL;
}

#define WRAP(type, name, failure, parameters, ...)                     \
  type __real_##name parameters;                                       \
  type __wrap_##name parameters;                                       \
  type __wrap_##name parameters {                                      \
    return next_call_fails() ? (failure) : __real_##name(__VA_ARGS__); \
  }

// NOLINTBEGIN(bugprone-reserved-identifier)
WRAP(void *, malloc, no_memory(), (size_t size), size)
WRAP(void *, calloc, no_memory(), (size_t count, size_t size), count, size)
WRAP(void *, realloc, no_memory(), (void *block, size_t size), block, size)
WRAP(void *, reallocarray, no_memory(), (void *block, size_t count, size_t size), block, count,
     size)
WRAP(void *, memalign, no_memory(), (size_t alignment, size_t size), alignment, size)
WRAP(int, posix_memalign, ENOMEM, (void **block, size_t alignment, size_t size), block, alignment,
     size)
WRAP(void *, strdup, no_memory(), (const char *text), text)
WRAP(void *, strndup, no_memory(), (const char *text, size_t length), text, length)

int __sanitizer_get_ownership(const volatile void *block) __attribute__((weak));
void *__real_aligned_alloc(size_t alignment, size_t size);
void *__wrap_aligned_alloc(size_t alignment, size_t size);

// A sanitizer's allocator refuses a size that is no multiple of the alignment, which glibc's takes.
// It is still asked first, so that it can confirm a finding.
void *__wrap_aligned_alloc(size_t alignment, size_t size) {
  if (next_call_fails())
    return no_memory();
  int code = errno;
  void *block = __real_aligned_alloc(alignment, size);
  if (block || !__sanitizer_get_ownership)
    return block;
  errno = code;
  return __real_memalign(alignment, size);
}
// NOLINTEND(bugprone-reserved-identifier)
