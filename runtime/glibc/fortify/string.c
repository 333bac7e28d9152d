// The fortified functions of <string.h> and <wchar.h>.
#include "glibc/fortify/fortify.h"
#include <string.h>
#include <wchar.h>

#undef memcpy

wchar_t *wmempcpy(wchar_t *to, const wchar_t *from, size_t count);
size_t wcslcpy(wchar_t *to, const wchar_t *from, size_t size);
size_t wcslcat(wchar_t *to, const wchar_t *from, size_t size);

// For the functions whose third argument is how many items they may write.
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
COUNTED(strlcpy, size_t, char *, const char *)
COUNTED(strlcat, size_t, char *, const char *)
COUNTED(wmemcpy, wchar_t *, wchar_t *, const wchar_t *)
COUNTED(wmemmove, wchar_t *, wchar_t *, const wchar_t *)
COUNTED(wmemset, wchar_t *, wchar_t *, wchar_t)
COUNTED(wmempcpy, wchar_t *, wchar_t *, const wchar_t *)
COUNTED(wcpncpy, wchar_t *, wchar_t *, const wchar_t *)
COUNTED(wcsncpy, wchar_t *, wchar_t *, const wchar_t *)
COUNTED(wcslcpy, size_t, wchar_t *, const wchar_t *)
COUNTED(wcslcat, size_t, wchar_t *, const wchar_t *)

void __explicit_bzero_chk(void *to, size_t length, size_t room) {
  __memset_chk(to, 0, length, room);
}

// For the functions that copy a whole string, of which `kept` characters are there already.
#define TERMINATED(name, pointer_type, source_type, length_of, kept)            \
  pointer_type __##name##_chk(pointer_type to, source_type from, size_t room) { \
    require_room((kept) + length_of(from) + 1, room);                           \
    return name(to, from);                                                      \
  }
TERMINATED(strcpy, char *, const char *, strlen, 0)
TERMINATED(stpcpy, char *, const char *, strlen, 0)
TERMINATED(strcat, char *, const char *, strlen, strlen(to))
TERMINATED(wcscpy, wchar_t *, const wchar_t *, wcslen, 0)
TERMINATED(wcpcpy, wchar_t *, const wchar_t *, wcslen, 0)
TERMINATED(wcscat, wchar_t *, const wchar_t *, wcslen, wcslen(to))

char *__strncat_chk(char *to, const char *from, size_t limit, size_t room) {
  require_room(strlen(to) + strnlen(from, limit) + 1, room);
  return strncat(to, from, limit);
}

wchar_t *__wcsncat_chk(wchar_t *to, const wchar_t *from, size_t limit, size_t room) {
  require_room(wcslen(to) + wcsnlen(from, limit) + 1, room);
  return wcsncat(to, from, limit);
}
