// Interned strings: equal texts get the same pointer, which lasts as long as the table and so can
// be compared, or used as a key of a map. A zeroed table is empty.
#pragma once
#include "base/map.h"

struct names {
  struct map by_hash;
};

const char *names_intern_span(struct names *names, const char *text, size_t length);
const char *names_intern(struct names *names, const char *text);
// The same, but it frees the text.
const char *names_adopt(struct names *names, char *text);
void names_free(struct names *names);
