// glibc's own names for functions that take a locale, which libstdc++ calls.
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

float __strtof_l(const char *text, char **end, locale_t locale) {
  return strtof_l(text, end, locale);
}
double __strtod_l(const char *text, char **end, locale_t locale) {
  return strtod_l(text, end, locale);
}

size_t __strxfrm_l(char *to, const char *from, size_t room, locale_t locale) {
  return strxfrm_l(to, from, room, locale);
}

size_t __wcsxfrm_l(wchar_t *to, const wchar_t *from, size_t room, locale_t locale) {
  return wcsxfrm_l(to, from, room, locale);
}
