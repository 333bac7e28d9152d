// musl's fnmatch. In the C locale glibc's compares bytes, even those that are no characters.
#include "engine.h"
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum { FNM_EXTMATCH = 1 << 5 };

static int read_character(wchar_t *c, const char *bytes, size_t size) {
  if (MB_CUR_MAX > 1)
    return mbtowc(c, bytes, size);
  *c = (unsigned char)*bytes;
  return 1;
}

#define mbtowc read_character
// A class is asked about the text's own character, `k`, and never about its other case.
#define iswctype(c, class) iswctype(k, class)
#define fnmatch musl_fnmatch
static int fnmatch(const char *pattern, const char *text, int flags);
#include <src/regex/fnmatch.c> // NOLINT(bugprone-suspicious-include)
#undef fnmatch

int fnmatch(const char *pattern, const char *text, int flags) {
  if ((flags & FNM_EXTMATCH) && strchr(pattern, '('))
    __tine_unsupported("an extended pattern of fnmatch");
  if ((flags & FNM_PERIOD) && strstr(pattern, "*?"))
    __tine_unpredictable(
        "it matches \"*?\", after which glibc may take a period for a leading one");
  // A backslash that escapes nothing matches nothing.
  size_t length = strlen(pattern), backslashes = 0;
  while (!(flags & FNM_NOESCAPE) && backslashes < length &&
         pattern[length - 1 - backslashes] == '\\')
    backslashes++;
  if (backslashes % 2)
    return FNM_NOMATCH;
  return musl_fnmatch(pattern, text, flags);
}
