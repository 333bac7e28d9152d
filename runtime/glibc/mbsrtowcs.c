// Converting a string a character at a time, so that nothing past its end is read.
#include "engine.h"
#include <limits.h>
#include <wchar.h>

size_t mbsrtowcs(wchar_t *restrict to, const char **restrict from, size_t room,
                 mbstate_t *restrict state) {
  // Merely counting changes neither the source pointer nor the state.
  mbstate_t scratch = state ? *state : (mbstate_t){0};
  const char *text = *from;
  size_t count = 0;
  for (; !to || count != room; count++) {
    size_t length =
        mbrtowc(to ? to + count : NULL, text, MB_LEN_MAX, to && state ? state : &scratch);
    if (length == (size_t)-1)
      return length;
    length = __tine_split(length);
    text = length ? text + length : NULL;
    if (to)
      *from = text;
    if (length == 0)
      break;
  }
  return count;
}
