// Reports of the checks that replay puts into bitcode.
#include "inserted.h"
#include "replay.h"

#include <execinfo.h>
#include <string.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier)
void __sanitizer_print_stack_trace(void) __attribute__((weak));

enum { KEY_FRAMES = 6, REMEMBERED_STACKS = 256 };

// A check in a loop may fail a million times. One in a helper is new for each of its callers.
static bool is_new_stack(void) {
  static uintptr_t seen[REMEMBERED_STACKS];
  static size_t count;
  void *frames[KEY_FRAMES];
  uintptr_t key = 0;
  for (int i = backtrace(frames, KEY_FRAMES); i--;)
    key = key * 1000003 + (uintptr_t)frames[i];
  for (size_t i = 0; i < count; i++)
    if (seen[i] == key)
      return false;
  if (count == REMEMBERED_STACKS)
    return false;
  seen[count++] = key;
  return true;
}

void tine_replay_report_if(size_t failed, const char *message) {
  if (!failed || !is_new_stack())
    return;
  tine_replay_say(REPLAY_CHECK_FAILED, message);
  if (__sanitizer_print_stack_trace)
    __sanitizer_print_stack_trace();
}

static bool is_zero(const char *element, size_t unit) { return !memcmp(element, "\0\0\0", unit); }

// Whether `inner` is among the first `limit` elements of the string, its terminator included.
static bool lies_in_string(const char *inner, const char *string, size_t unit, size_t limit) {
  if (!string || (uintptr_t)inner < (uintptr_t)string)
    return false;
  for (; limit; limit--, string += unit) {
    if ((uintptr_t)inner - (uintptr_t)string < unit)
      return true;
    if (is_zero(string, unit))
      break;
  }
  return false;
}

static void report_overlap_if(bool overlaps) {
  tine_replay_report_if(overlaps, "copy-param-overlap: the source and the destination overlap");
}

void tine_replay_check_blocks(const char *to, const char *from, size_t unit, size_t limit) {
  uintptr_t a = (uintptr_t)to, b = (uintptr_t)from;
  report_overlap_if((a < b ? b - a : a - b) / unit < limit);
}

void tine_replay_check_source(const char *to, const char *from, size_t unit, size_t limit) {
  report_overlap_if(lies_in_string(to, from, unit, limit));
}

// The limit is not one on the destination, which strncat adds to.
void tine_replay_check_written(const char *to, const char *from, size_t unit, size_t limit) {
  report_overlap_if(limit && lies_in_string(from, to, unit, SIZE_MAX));
}
