// A program's arguments and variables lie side by side on its first stack, where AddressSanitizer
// guards nothing. When calls are probed too, each is moved to a block of its own.
#include "replay.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
void __asan_init(void) __attribute__((weak));
void __lsan_ignore_object(const void *block) __attribute__((weak));
// NOLINTEND(bugprone-reserved-identifier)

// A test cannot make valloc fail.
static void move_strings(char **strings) {
  for (; strings && *strings; strings++) {
    size_t size = strlen(*strings) + 1;
    char *block = valloc(size);
    if (!block)
      return;
    __lsan_ignore_object(block);
    *strings = memcpy(block, *strings, size);
  }
}

// glibc gives a constructor the arguments of main.
__attribute__((constructor(102))) void tine_replay_guard_arguments(UNUSED int count,
                                                                   char **arguments) {
  if (!__asan_init || !tine_replay_settings()->probes_calls)
    return;
  move_strings(arguments);
  move_strings(__environ);
}
