// What the string constraints need from where they run. The files of this folder are compiled
// twice: as guest code, with harness/strings.c, and into the replay library, with replay/strings.c.
//
// They never branch on a string's bytes or index by them, so under the engine each call builds one
// formula. That is why conditions are joined with & and |.
#pragma once
#include <stdbool.h>
#include <stddef.h>

// A harness may define any function of the API itself.
#define STRINGS_API __attribute__((__weak__))

// The bounds of a string's length. Its first `most` bytes may be read, whatever the length is.
struct extent {
  size_t least, most;
};

// Reports what strlen would.
struct extent tine_host_extent(const char *text);
// A zeroed block that may be freed, but is no leak.
char *tine_host_allocate(size_t size);
// The same number, made concrete by forking.
size_t tine_host_split(size_t value);
void tine_host_input(void *address, size_t size, const char *name);
void tine_host_assume(bool condition);
// A "reported" finding.
_Noreturn void tine_host_fail(const char *message);

static inline unsigned char byte_at(const char *text, struct extent extent, size_t index) {
  return index < extent.most ? (unsigned char)text[index] : 0;
}
