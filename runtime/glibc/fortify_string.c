// The fortified functions of <string.h> and <wchar.h>.
#include "glibc/fortify.h"
#include <string.h>
#include <wchar.h>

wchar_t *wmempcpy(wchar_t *to, const wchar_t *from, size_t count) {
  return wmemcpy(to, from, count) + count;
}

// For the functions whose third argument is how many items they write.
#define COUNTED(name, result_type, to_type, from_type)                                \
  result_type __##name##_chk(to_type to, from_type from, size_t count, size_t room) { \
    require_room(count, room);                                                        \
    return name(to, from, count);                                                     \
  }
COUNTED(memcpy, void *, void *, const void *)
COUNTED(memmove, void *, void *, const void *)
COUNTED(mempcpy, void *, void *, const void *)
COUNTED(memset, void *, void *, int)
COUNTED(strncpy, char *, char *, const char *)
COUNTED(stpncpy, char *, char *, const char *)
COUNTED(wmemcpy, wchar_t *, wchar_t *, const wchar_t *)
COUNTED(wmemmove, wchar_t *, wchar_t *, const wchar_t *)
COUNTED(wmemset, wchar_t *, wchar_t *, wchar_t)
COUNTED(wmempcpy, wchar_t *, wchar_t *, const wchar_t *)
COUNTED(wcpncpy, wchar_t *, wchar_t *, const wchar_t *)
COUNTED(wcsncpy, wchar_t *, wchar_t *, const wchar_t *)

void __explicit_bzero_chk(void *to, size_t length, size_t room) {
  __memset_chk(to, 0, length, room);
}

char *__stpcpy_chk(char *to, const char *from, size_t room) {
  return (char *)__mempcpy_chk(to, from, strlen(from) + 1, room) - 1;
}

char *__strcpy_chk(char *to, const char *from, size_t room) {
  __stpcpy_chk(to, from, room);
  return to;
}

char *__strncat_chk(char *to, const char *from, size_t limit, size_t room) {
  size_t used = strlen(to);
  size_t length = strnlen(from, limit);
  require_room(used + length + 1, room);
  *(char *)mempcpy(to + used, from, length) = '\0';
  return to;
}

char *__strcat_chk(char *to, const char *from, size_t room) {
  return __strncat_chk(to, from, (size_t)-1, room);
}

wchar_t *__wcscpy_chk(wchar_t *to, const wchar_t *from, size_t room) {
  return __wmemcpy_chk(to, from, wcslen(from) + 1, room);
}

wchar_t *__wcscat_chk(wchar_t *to, const wchar_t *from, size_t room) {
  require_room(wcslen(to) + wcslen(from) + 1, room);
  return wcscat(to, from);
}

wchar_t *__wcpcpy_chk(wchar_t *to, const wchar_t *from, size_t room) {
  return __wmempcpy_chk(to, from, wcslen(from) + 1, room) - 1;
}

wchar_t *__wcsncat_chk(wchar_t *to, const wchar_t *from, size_t limit, size_t room) {
  require_room(wcslen(to) + wcsnlen(from, limit) + 1, room);
  return wcsncat(to, from, limit);
}
