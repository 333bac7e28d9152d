// What tine.h and klee.h share. Neither calls the other's names, which a program may define.
#pragma once
#include "engine.h"

static inline void make_input(void *address, size_t size, const char *name) {
  __tine_make_symbolic(address, size, name ? name : "unnamed");
}

static inline int int_input(const char *name) {
  int value;
  make_input(&value, sizeof value, name);
  return value;
}

static inline int range_input(int begin, int end, const char *name) {
  if (begin >= end)
    __tine_fail("reported", "invalid range");
  if (begin + 1 == end)
    return begin;
  int value = int_input(name);
  __tine_assume((begin <= value) & (value < end));
  return value;
}

static inline int is_symbolic(uintptr_t value) {
  if (!__tine_is_symbolic(value))
    return 0;
  __tine_unpredictable("it asks whether a value is symbolic");
  return 1;
}
