// musl's atomic primitives. No thread is interrupted in libc, so plain accesses are atomic.
#pragma once

#define a_cas a_cas
static inline int a_cas(volatile int *place, int expected, int desired) {
  int old = *place;
  *place = old == expected ? desired : old;
  return old;
}

#define a_cas_p a_cas_p
static inline void *a_cas_p(volatile void *place, void *expected, void *desired) {
  void *volatile *pointer = place;
  void *old = *pointer;
  *pointer = old == expected ? desired : old;
  return old;
}

#define a_barrier() ((void)0)
#define a_crash __builtin_trap
#define a_ctz_32 __builtin_ctz
#define a_ctz_64 __builtin_ctzll
#define a_clz_32 __builtin_clz
#define a_clz_64 __builtin_clzll
