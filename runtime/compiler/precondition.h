// A failed check of libstdc++'s, as a finding. It is for both C and C++.
#pragma once
#include "engine.h"
#include <string.h>

// A broken precondition that would lead to a bad access has the kind of that access.
__attribute__((noreturn)) static inline void fail_precondition(const char *condition) {
  static const char before[] = "a precondition of the library is false: ";
  char message[200];
  memcpy(message, before, sizeof before);
  strncat(message, condition, sizeof message - sizeof before);
  if (strstr(condition, "size()") || strstr(condition, "empty()") || strstr(condition, "_M_len") ||
      strstr(condition, "_M_size") || strstr(condition, "_Nm"))
    __tine_fail("out-of-bounds", message);
  if (strstr(condition, "get() != "))
    __tine_fail("null-dereference", message);
  __tine_fail("assertion", condition);
}
