// What _FORTIFY_SOURCE makes programs call: each function takes the size of its destination, as
// far as the compiler knows it, and fails where glibc's would.
#pragma once
#include "unused.h"
#include <stddef.h>

_Noreturn void __chk_fail(void);

static inline void require_room(size_t needed, size_t room) {
  if (needed > room)
    __chk_fail();
}

// The body of a function that hands the arguments after `format` to its twin.
#define FORWARD(twin, ...)                           \
  va_list arguments;                                 \
  va_start(arguments, format);                       \
  int length = twin(__VA_ARGS__, format, arguments); \
  va_end(arguments);                                 \
  return length
