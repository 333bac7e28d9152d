// Inputs that are strings, and orders of events.
#include "strings/host.h"
#include <tine.h>

enum { LONGEST_STRING = 1 << 20, MOST_EVENTS = 256 };

STRINGS_API char *tine_string_new(const char *name, size_t max_length) {
  if (max_length > LONGEST_STRING)
    tine_host_fail("a string may have at most 1048576 characters");
  max_length = tine_host_split(max_length);
  char *text = tine_host_allocate(max_length + 1);
  tine_host_input(text, max_length + 1, name);
  // The assumption puts the NUL in the test, and the store spares every later query.
  tine_host_assume(text[max_length] == '\0');
  text[max_length] = '\0';
  return text;
}

// With an assumption for each place, the solver has only that place to change.
STRINGS_API void tine_event_order(int *order, size_t count, const char *name) {
  if (count > MOST_EVENTS)
    tine_host_fail("an order may have at most 256 events");
  count = tine_host_split(count);
  if (count)
    tine_host_input(order, count * sizeof *order, name);
  for (size_t i = 0; i < count; i++) {
    tine_host_assume((unsigned)order[i] < count);
    order[i] = (unsigned char)order[i]; // the same number, which now reads one byte of input
    bool is_new = true;
    for (size_t earlier = 0; earlier < i; earlier++)
      is_new &= order[earlier] != order[i];
    tine_host_assume(is_new);
  }
}
