// tine.h, as the engine runs it.
#include "harness/inputs.h"
#include "harness/invariant.h"
#include <tine.h>

void tine_make_symbolic(void *address, size_t size, const char *name) {
  make_input(address, size, name);
}

int tine_int(const char *name) { return int_input(name); }

int tine_range(int begin, int end, const char *name) { return range_input(begin, end, name); }

void tine_string(char *buffer, size_t size, const char *name) {
  if (size == 0)
    __tine_fail("reported", "a string needs room for its NUL");
  make_input(buffer, size, name);
  // The assumption puts the NUL in the test, and the store spares every later query.
  __tine_assume(buffer[size - 1] == '\0');
  buffer[size - 1] = '\0';
}

void tine_assume(tine_condition condition) { __tine_assume(condition); }

void tine_prefer(tine_condition condition) { __tine_prefer(condition); }

void tine_assert(tine_condition condition) {
  if (!condition)
    __tine_fail("assertion", "the condition of tine_assert");
}

void tine_invariant(tine_condition condition) {
  if (!condition)
    __tine_fail("invariant", "the invariant is false");
  __tine_invariant();
}

void tine_fail(const char *message) { __tine_fail("reported", message); }

void tine_silent_exit(void) { __tine_silent_exit(); }

// Whole words keep a pointer's identity, and a number's bounds.
static void fix_object(unsigned char *at, size_t size, int splits) {
  typedef uint64_t __attribute__((may_alias, aligned(1))) wide;
  typedef uint32_t __attribute__((may_alias, aligned(1))) narrow;
  for (; size >= sizeof(wide); at += sizeof(wide), size -= sizeof(wide))
    *(wide *)at = __tine_fix(*(wide *)at, splits);
  for (; size >= sizeof(narrow); at += sizeof(narrow), size -= sizeof(narrow))
    *(narrow *)at = (uint32_t)__tine_fix(*(narrow *)at, splits);
  for (; size; at++, size--)
    *at = (unsigned char)__tine_fix(*at, splits);
}

void tine_split_object(void *address, size_t size) { fix_object(address, size, 1); }

void tine_concretize_object(void *address, size_t size) { fix_object(address, size, 0); }

int tine_is_symbolic(size_t value) { return is_symbolic(value); }

int tine_is_replay(void) { return 0; }
