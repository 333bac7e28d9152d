// tine.h, in a native replay.
#include "replay.h"

#include <stdlib.h>
#include <tine.h>

API void tine_make_symbolic(void *address, size_t size, const char *name) {
  tine_replay_input(address, size, name);
}

API int tine_int(const char *name) { return tine_replay_int(name); }

API int tine_range(int begin, int end, const char *name) {
  return tine_replay_range(begin, end, name);
}

API void tine_string(char *buffer, size_t size, const char *name) {
  if (!size)
    tine_replay_fail(REPLAY_REPORTED, "a string needs room for its NUL");
  tine_replay_input(buffer, size, name);
  tine_replay_assume(buffer[size - 1] == '\0');
}

API void tine_assume(tine_condition condition) { tine_replay_assume(condition); }

API void tine_prefer(UNUSED tine_condition condition) {}

API void tine_assert(tine_condition condition) {
  if (!condition)
    tine_replay_fail(REPLAY_ASSERTION, "the condition of tine_assert");
}

API void tine_invariant(tine_condition condition) {
  if (!condition)
    tine_replay_fail(REPLAY_INVARIANT, "the condition of tine_invariant");
}

API void tine_fail(const char *message) { tine_replay_fail(REPLAY_REPORTED, message); }

API void tine_silent_exit(void) { exit(0); }

API void tine_split_object(UNUSED void *address, UNUSED size_t size) {}

API void tine_concretize_object(UNUSED void *address, UNUSED size_t size) {}

API int tine_is_symbolic(UNUSED size_t value) { return tine_replay_is_symbolic(); }

API int tine_is_replay(void) { return tine_replay_is_replay(); }
