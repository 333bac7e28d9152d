// The fortified functions that read input or convert it.
#include "glibc/fortify/fortify.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/select.h>
#include <unistd.h>
#include <wchar.h>

ssize_t __read_chk(int descriptor, void *buffer, size_t length, size_t room) {
  require_room(length, room);
  return read(descriptor, buffer, length);
}

size_t __fread_chk(void *items, size_t room, size_t size, size_t count, FILE *stream) {
  if (size)
    require_room(count, room / size);
  return fread(items, size, count, stream);
}
weak_alias(__fread_chk, __fread_unlocked_chk);

// A limit beyond the buffer is no failure unless the line really is that long, and then fgets's
// own write is out of bounds.
char *__fgets_chk(char *line, size_t room, int limit, FILE *stream) {
  char *result = fgets(line, limit, stream);
  if (result && (size_t)limit > room)
    require_room(strlen(line) + 1, room);
  return result;
}
weak_alias(__fgets_chk, __fgets_unlocked_chk);

size_t __mbstowcs_chk(wchar_t *to, const char *from, size_t count, size_t room) {
  require_room(count, room);
  return mbstowcs(to, from, count);
}

size_t __wcstombs_chk(char *to, const wchar_t *from, size_t count, size_t room) {
  require_room(count, room);
  return wcstombs(to, from, count);
}

size_t __mbsrtowcs_chk(wchar_t *to, const char **from, size_t count, mbstate_t *state,
                       size_t room) {
  require_room(count, room);
  return mbsrtowcs(to, from, count, state);
}

size_t __wcsrtombs_chk(char *to, const wchar_t **from, size_t count, mbstate_t *state,
                       size_t room) {
  require_room(count, room);
  return wcsrtombs(to, from, count, state);
}

int __wctomb_chk(char *to, wchar_t c, size_t room) {
  require_room(MB_CUR_MAX, room);
  return wctomb(to, c);
}

size_t __wcrtomb_chk(char *to, wchar_t c, mbstate_t *state, size_t room) {
  char bytes[MB_LEN_MAX];
  size_t length = wcrtomb(to ? bytes : NULL, c, state);
  if (to && length != (size_t)-1) {
    require_room(length, room);
    memcpy(to, bytes, length);
  }
  return length;
}

// The word of an fd_set that holds a descriptor.
long __fdelt_chk(long descriptor) {
  require_room(descriptor, FD_SETSIZE - 1);
  return descriptor / (long)(8 * sizeof(long));
}
weak_alias(__fdelt_chk, __fdelt_warn);
