// Wide characters on streams. As in glibc, a stream that has carried bytes refuses them.
#include "engine.h"
#include <limits.h>
#include <locale_impl.h>
#include <stdio_impl.h>
#include <wchar.h>

static size_t encode(FILE *stream, wchar_t c, char bytes[MB_LEN_MAX]) {
  locale_t locale = CURRENT_LOCALE;
  int code = errno;
  CURRENT_LOCALE = stream->locale;
  size_t length = __tine_split(wcrtomb(bytes, c, NULL));
  CURRENT_LOCALE = locale;
  errno = code;
  if (length != (size_t)-1)
    return length;
  __tine_unpredictable("it writes a character that its locale lacks, which glibc may spell out");
  *bytes = '?';
  return 1;
}

wint_t __fputwc_unlocked(wchar_t c, FILE *stream) {
  if (fwide(stream, 1) < 0)
    return WEOF;
  char bytes[MB_LEN_MAX];
  size_t length = encode(stream, c, bytes);
  return __fwritex((unsigned char *)bytes, length, stream) == length ? (wint_t)c : WEOF;
}
weak_alias(__fputwc_unlocked, fputwc);
weak_alias(__fputwc_unlocked, fputwc_unlocked);
weak_alias(__fputwc_unlocked, putwc_unlocked);

int fputws(const wchar_t *restrict text, FILE *restrict stream) {
  if (fwide(stream, 1) < 0)
    return -1;
  for (; *text; text++)
    if (__fputwc_unlocked(*text, stream) == WEOF)
      return -1;
  return 1;
}
weak_alias(fputws, fputws_unlocked);

wint_t ungetwc(wint_t c, FILE *stream) {
  if (fwide(stream, 1) < 0 || c == WEOF)
    return WEOF;
  char bytes[MB_LEN_MAX];
  for (size_t left = encode(stream, (wchar_t)c, bytes); left; left--)
    if (ungetc((unsigned char)bytes[left - 1], stream) == EOF)
      return WEOF;
  return c;
}

wchar_t *fgetws(wchar_t *restrict line, int room, FILE *restrict stream) {
  if (room <= 0)
    return NULL;
  int length = 0;
  for (wint_t c = 0; length < room - 1 && c != L'\n'; line[length++] = (wchar_t)c) {
    if ((c = fgetwc(stream)) != WEOF)
      continue;
    if (!length || !feof(stream))
      return NULL;
    break;
  }
  line[length] = L'\0';
  return line;
}
weak_alias(fgetws, fgetws_unlocked);
