// glibc keeps two signals for its threads, where musl keeps three.
#pragma once
#include <stdbool.h>

enum { FIRST_RESERVED = 32, FIRST_REAL_TIME = 34, LAST_REAL_TIME = 64 };

static inline bool is_public_signal(int number) {
  return (number >= 1) & (number <= LAST_REAL_TIME) &
         ((number < FIRST_RESERVED) | (number >= FIRST_REAL_TIME));
}
