// musl's fnmatch. In the C locale glibc's compares bytes, even those that are no characters.
#include "engine.h"
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

enum { FNM_EXTMATCH = 1 << 5 };

static int read_character(wchar_t *c, const char *bytes, size_t size) {
  if (MB_CUR_MAX > 1)
    return mbtowc(c, bytes, size);
  *c = (unsigned char)*bytes;
  return 1;
}

#define mbtowc read_character
#define fnmatch musl_fnmatch
static int fnmatch(const char *pattern, const char *text, int flags);
#include <src/regex/fnmatch.c> // NOLINT(bugprone-suspicious-include)
#undef fnmatch

int fnmatch(const char *pattern, const char *text, int flags) {
  if ((flags & FNM_EXTMATCH) && strchr(pattern, '('))
    __tine_unsupported("an extended pattern of fnmatch");
  return musl_fnmatch(pattern, text, flags);
}
