// Small GNU functions that musl lacks, and some that it has with another result.
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

long __musl_a64l(const char *text);
char *__musl_realpath(const char *path, char *resolved);

// glibc does not extend the sign.
long a64l(const char *text) { return (long)(uint32_t)__musl_a64l(text); }

// To glibc, a root of two slashes is no other than that of one.
char *realpath(const char *restrict path, char *restrict resolved) {
  while (path && path[0] == '/' && path[1] == '/')
    path++;
  return __musl_realpath(path, resolved);
}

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

const char *gnu_get_libc_version(void) { return "2.36"; }

char __libc_single_threaded = 1;
