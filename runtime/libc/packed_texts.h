// Tables of text that are one string literal, with a NUL after each entry.
#pragma once
#include <string.h>

// Entry `index` of the table, which has `size` bytes. NULL if it is empty or there is none.
static inline const char *packed_text(const char *table, size_t size, long index) {
  const char *last = table + size - 1;
  for (long at = 0; table < last; at++) {
    if (at == index)
      return *table ? table : NULL;
    table += strlen(table) + 1;
  }
  return NULL;
}
