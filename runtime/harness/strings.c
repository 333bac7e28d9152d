// strings/host.h, as the engine runs it.
#include "harness/inputs.h"
#include "strings/host.h"

enum { ALIGNMENT = 16 };

// A string forks only where it may run into bytes that are unset or not there, and then only on
// whether it has ended before them. At a symbolic address that is so of every byte.
struct extent tine_host_extent(const char *text) {
  size_t least = __tine_skip(text, 0, SIZE_MAX);
  bool has_ended = false;
  for (size_t most = least;;) {
    size_t count = __tine_readable(text + most, SIZE_MAX);
    if (!count && __tine_split(has_ended))
      return (struct extent){least, most};
    for (size_t end = most + (count ? count : 1); most < end; most++) {
      bool is_nul = text[most] == '\0';
      if ((!count || !__tine_is_symbolic(is_nul)) && __tine_split(is_nul))
        return (struct extent){least, most};
      has_ended |= is_nul;
    }
  }
}

char *tine_host_allocate(size_t size) {
  char *block = __tine_allocate(size, ALIGNMENT, TINE_ZEROED | TINE_NEVER_FAILS);
  char **root = __tine_map(sizeof *root, sizeof *root); // what this points to does not leak
  return *root = block;
}

size_t tine_host_split(size_t value) { return (size_t)__tine_split(value); }

void tine_host_input(void *address, size_t size, const char *name) {
  make_input(address, size, name);
}

void tine_host_assume(bool condition) { __tine_assume(condition); }

void tine_host_fail(const char *message) { __tine_fail("reported", message); }
