// Small GNU functions that musl lacks, and other names for some that it has.
#include "unused.h"
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

char *canonicalize_file_name(const char *path) { return realpath(path, NULL); }

int rpmatch(const char *answer) {
  int first = *answer | ('a' - 'A');
  return first == 'y' ? 1 : first == 'n' ? 0 : -1;
}

wchar_t *wcschrnul(const wchar_t *text, wchar_t wanted) {
  while ((*text != wanted) & (*text != L'\0'))
    text++;
  return (wchar_t *)text;
}

void *memfrob(void *bytes, size_t length) {
  for (size_t i = 0; i != length; i++)
    ((char *)bytes)[i] ^= 42;
  return bytes;
}

long long strtoq(const char *text, char **end, int base) { return strtoll(text, end, base); }

unsigned long long strtouq(const char *text, char **end, int base) {
  return strtoull(text, end, base);
}

#define IN_ANY_LOCALE(name, type)                                                 \
  type name##_l(const char *text, char **end, int base, UNUSED locale_t locale) { \
    return name(text, end, base);                                                 \
  }
IN_ANY_LOCALE(strtol, long)
IN_ANY_LOCALE(strtoll, long long)
IN_ANY_LOCALE(strtoul, unsigned long)
IN_ANY_LOCALE(strtoull, unsigned long long)

const char *gnu_get_libc_version(void) { return "2.36"; }

char __libc_single_threaded = 1;
