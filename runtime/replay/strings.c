// strings/host.h, in a native replay.
#include "replay.h"
#include "strings/host.h"

#include <stdlib.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __lsan_ignore_object(const void *block) __attribute__((weak));

// Sanitizers watch strlen.
struct extent tine_host_extent(const char *text) {
  size_t length = strlen(text);
  return (struct extent){length, length};
}

// Sanitizers guard valloc's blocks as they do malloc's, but it is not counted among the program's
// allocations, and is never made to fail.
char *tine_host_allocate(size_t size) {
  char *block = valloc(size);
  if (!block)
    tine_host_fail("there is no memory for a string");
  if (__lsan_ignore_object)
    __lsan_ignore_object(block);
  return memset(block, 0, size);
}

size_t tine_host_split(size_t value) { return value; }

void tine_host_input(void *address, size_t size, const char *name) {
  tine_replay_input(address, size, name);
}

void tine_host_assume(bool condition) { tine_replay_assume(condition); }

void tine_host_fail(const char *message) { tine_replay_fail(REPLAY_REPORTED, message); }
