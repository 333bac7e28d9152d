// Converting a string a character at a time, so that nothing past its end is read.
#include "engine.h"
#include <limits.h>
#include <wchar.h>

size_t mbsnrtowcs(wchar_t *restrict to, const char **restrict from, size_t limit, size_t room,
                  mbstate_t *restrict state) {
  // Merely counting changes neither the source pointer nor the state.
  mbstate_t scratch = state ? *state : (mbstate_t){0};
  const char *text = *from;
  size_t count = 0;
  for (; limit && (!to || count != room); count++) {
    size_t length = mbrtowc(to ? to + count : NULL, text, limit, to && state ? state : &scratch);
    length = __tine_split(length);
    if (length == (size_t)-1)
      return length;
    // The start of a character that the limit cuts off is kept in the state.
    text = length == (size_t)-2 ? text + limit : length ? text + length : NULL;
    if (to)
      *from = text;
    if (length == 0 || length == (size_t)-2)
      break;
    limit -= length;
  }
  return count;
}

size_t mbsrtowcs(wchar_t *restrict to, const char **restrict from, size_t room,
                 mbstate_t *restrict state) {
  return mbsnrtowcs(to, from, SSIZE_MAX, room, state);
}

size_t wcsnrtombs(char *restrict to, const wchar_t **restrict from, size_t limit, size_t room,
                  mbstate_t *restrict state) {
  size_t used = 0;
  for (const wchar_t *text = *from; limit && (!to || used != room); limit--, text++) {
    char bytes[MB_LEN_MAX];
    size_t length = __tine_split(wcrtomb(bytes, *text, state));
    if (length == (size_t)-1)
      return length;
    if (to && length > room - used)
      break;
    if (to) {
      __tine_copy(to + used, bytes, length);
      *from = __tine_split(*text != 0) ? text + 1 : NULL;
    }
    if (*text == 0)
      break;
    used += length;
  }
  return used;
}
