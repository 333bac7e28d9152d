// Random bytes, which are the same in every run.
#include "kernel/files.h"

enum { RANDOM_FLAGS = 7 };

void fill_randomly(char *bytes, size_t length) {
  static uint64_t state;
  __tine_unpredictable("it reads random bytes");
  __tine_check_access(bytes, length);
  length = (size_t)__tine_split(length);
  for (size_t i = 0; i < length; i++) {
    state = state * 6364136223846793005U + 1442695040888963407U;
    bytes[i] = (char)(state >> 56);
  }
}

SYSTEM_CALL(getrandom) {
  if (c & ~RANDOM_FLAGS)
    return -EINVAL;
  fill_randomly((char *)a, b);
  return b;
}
