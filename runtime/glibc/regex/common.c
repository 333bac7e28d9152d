// What the parser, the matcher and both interfaces share.
#include "engine.h"
#include "glibc/regex/steps.h"
#include <stdlib.h>
#include <wchar.h>
#include <wctype.h>

int __regex_character(const regex_t *pattern, const char *text, int length, int *at) {
  unsigned char byte = text[*at];
  wchar_t c = pattern->translate ? pattern->translate[byte] : byte;
  int size = 1;
  if (MB_CUR_MAX > 1 && byte >= 0x80) {
    size = (int)__tine_split(mbtowc(&c, text + *at, length - *at));
    if (size < 0) {
      size = 1;
      c = -byte;
    }
  }
  *at += size;
  return pattern->syntax & RE_ICASE ? (int)towupper(c) : c;
}

const char *__regex_error_text(enum regex_error error) {
  switch (error) {
#define X(name, text) \
  case REG_##name: return text;
    REGEX_ERRORS(X)
#undef X
  }
  abort();
}
