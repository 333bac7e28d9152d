#include "base/names.h"

#include "base/alloc.h"

#include <stdlib.h>
#include <string.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

const char *names_intern_span(struct names *names, const char *text, size_t length) {
  text = length ? text : "";
  length = strnlen(text, length);
  for (uint64_t key = XXH64(text, length, 0) | 1;; key += 2) {
    uint64_t *slot = map_slot(&names->by_hash, key);
    char *name = (char *)*slot;
    if (!name) {
      name = memcpy(xcalloc(length + 1, 1), text, length);
      *slot = (uintptr_t)name;
    }
    if (strncmp(name, text, length) == 0 && !name[length])
      return name;
  }
}

const char *names_intern(struct names *names, const char *text) {
  return names_intern_span(names, text, strlen(text));
}

const char *names_adopt(struct names *names, char *text) {
  const char *name = names_intern(names, text);
  free(text);
  return name;
}

void names_free(struct names *names) {
  MAP_EACH (entry, names->by_hash)
    free((void *)entry->value);
  map_free(&names->by_hash);
}
