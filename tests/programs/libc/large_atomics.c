// An atomic object too large for one instruction goes through the compiler's helpers. A native
// build would need libatomic.
// variants: -O0 | -O2 | -m32
// replay: no
#include <stdatomic.h>
#include <tine.h>

#pragma clang diagnostic ignored "-Watomic-alignment"

struct triple {
  long long a, b, c;
};

static _Atomic struct triple shared;

int main(void) {
  struct triple first = {1, 2, tine_int("c")};
  struct triple expected = {1, 2, 3};
  atomic_store(&shared, first);
  int swapped = atomic_compare_exchange_strong(&shared, &expected, ((struct triple){4, 5, 6}));
  tine_assert(swapped == (first.c == 3) && expected.c == first.c);
  struct triple old = atomic_exchange(&shared, first);
  struct triple new = atomic_load(&shared);
  tine_assert(old.a == (swapped ? 4 : 1));
  tine_assert(new.c == first.c && !atomic_is_lock_free(&shared));
  return 0;
}
