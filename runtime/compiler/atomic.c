// The calls that clang makes for atomic objects too large for one instruction. The names are built
// in to the compiler, so each comes from a label.
#include "engine.h"
#include "threads/steps.h"
#include <stdbool.h>
#include <string.h>

void load(size_t size, const void *object, void *result, int order) __asm__("__atomic_load");
void store(size_t size, void *object, const void *value, int order) __asm__("__atomic_store");
void exchange(size_t size, void *object, const void *value, void *result,
              int order) __asm__("__atomic_exchange");
bool compare_exchange(size_t size, void *object, void *expected, const void *desired, int success,
                      int failure) __asm__("__atomic_compare_exchange");
bool is_lock_free(size_t size, const void *object) __asm__("__atomic_is_lock_free");

void load(size_t size, const void *object, void *result, int order) {
  __tine_step(object, size, step_flags_of_load((unsigned)order), 0);
  __tine_copy(result, object, size);
}

void store(size_t size, void *object, const void *value, int order) {
  __tine_step(object, size, step_flags_of_store((unsigned)order), 0);
  __tine_copy(object, value, size);
}

// `value` and `result` may be the same place.
void exchange(size_t size, void *object, const void *value, void *result, int order) {
  char old[size];
  __tine_step(object, size, step_flags_of_update((unsigned)order), 0);
  __tine_copy(old, object, size);
  __tine_copy(object, value, size);
  __tine_copy(result, old, size);
}

bool compare_exchange(size_t size, void *object, void *expected, const void *desired, int success,
                      int failure) {
  __tine_step(object, size, STEP_ATOMIC | STEP_WRITES | STEP_COMPARES, 0);
  if (!__tine_exchanges(memcmp(object, expected, size) == 0, success, failure, false)) {
    __tine_copy(expected, object, size);
    return false;
  }
  __tine_copy(object, desired, size);
  return true;
}

bool is_lock_free(size_t size, const void *object) {
  return size <= sizeof(uint64_t) && ((size | (uintptr_t)object) & (size - 1)) == 0;
}
