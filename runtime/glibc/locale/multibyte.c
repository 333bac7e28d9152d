// Converting one character. glibc's C locale is ASCII, where musl's gives every byte a character.
#include <errno.h>
#include <limits.h>
#include <locale_impl.h>
#include <stdio.h>
#include <stdlib.h>
#include <wchar.h>

#define mbrtowc decode_utf8
#define wcrtomb encode_utf8
static size_t mbrtowc(wchar_t *c, const char *bytes, size_t size, mbstate_t *state);
static size_t wcrtomb(char *bytes, wchar_t c, mbstate_t *state);
#include <src/multibyte/mbrtowc.c> // NOLINT(bugprone-suspicious-include)
#include <src/multibyte/wcrtomb.c> // NOLINT(bugprone-suspicious-include)
#undef mbrtowc
#undef wcrtomb

enum { ASCII_END = 128 };

static size_t invalid(void) {
  errno = EILSEQ;
  return (size_t)-1;
}

size_t mbrtowc(wchar_t *restrict c, const char *restrict bytes, size_t size,
               mbstate_t *restrict state) {
  if (!CURRENT_UTF8 && bytes && size && (unsigned char)*bytes >= ASCII_END)
    return invalid();
  // musl's counts in 32 bits.
  return decode_utf8(c, bytes, size < MB_LEN_MAX ? size : MB_LEN_MAX, state);
}

int mbtowc(wchar_t *restrict c, const char *restrict bytes, size_t size) {
  // glibc looks for the end of the string even among no bytes.
  if (bytes && size == 0 && *bytes == '\0')
    size = 1;
  size_t length = mbrtowc(c, bytes, size, &(mbstate_t){0});
  return length == (size_t)-2 ? -1 : (int)length;
}

size_t wcrtomb(char *restrict bytes, wchar_t c, mbstate_t *restrict state) {
  if (!CURRENT_UTF8 && bytes && (unsigned)c >= ASCII_END)
    return invalid();
  return encode_utf8(bytes, c, state);
}

wint_t btowc(int c) { return c != EOF && (unsigned char)c < ASCII_END ? (unsigned char)c : WEOF; }

int wctob(wint_t c) { return c < ASCII_END ? (int)c : EOF; }

size_t __ctype_get_mb_cur_max(void) { return CURRENT_UTF8 ? 6 : 1; }
