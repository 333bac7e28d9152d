// What glibc says about its heap. The engine's keeps no totals.
#include "engine.h"

enum { TOTALS = 10 };

struct mallinfo {
  int totals[TOTALS];
};

struct mallinfo2 {
  size_t totals[TOTALS];
};

struct mallinfo mallinfo(void) {
  __tine_unpredictable("it asks how much memory it uses");
  return (struct mallinfo){0};
}

struct mallinfo2 mallinfo2(void) {
  __tine_unpredictable("it asks how much memory it uses");
  return (struct mallinfo2){0};
}

// Without libc_malloc_debug.so, glibc's do nothing either.
void mtrace(void) {}
void muntrace(void) {}
