// musl's iconv writes '*' for a character that the target lacks. glibc's stops there, unless it
// is to transliterate.
#include "engine.h"
#include <iconv.h>

#define iconv musl_iconv
#define iconv_open musl_iconv_open
static iconv_t iconv_open(const char *to, const char *from);
static size_t iconv(iconv_t converter, char **restrict from, size_t *restrict left,
                    char **restrict to, size_t *restrict room);
#include <src/locale/iconv.c> // NOLINT(bugprone-suspicious-include)
#include <stdbool.h>
#undef iconv
#undef iconv_open

// musl keeps a converter that has no state in its handle, with the lowest bit set and these spare.
enum { TRANSLITERATES = 1 << 30 };

iconv_t iconv_open(const char *to, const char *from) {
  const char *suffix = strstr(to, "//");
  bool transliterates = suffix && !strcmp(suffix, "//TRANSLIT");
  char name[suffix ? suffix - to + 1 : 1];
  if (suffix)
    *(char *)mempcpy(name, to, suffix - to) = '\0';
  uintptr_t converter = (uintptr_t)musl_iconv_open(suffix ? name : to, from);
  if (suffix && suffix[2] && !(transliterates && converter & 1))
    __tine_unsupported("iconv with //IGNORE, or //TRANSLIT from a charset that has shifts");
  return (iconv_t)(converter | (transliterates ? TRANSLITERATES : 0));
}

// The input is offered a byte more at a time, so that each call converts at most one character.
size_t iconv(iconv_t converter, char **restrict from, size_t *restrict left, char **restrict to,
             size_t *restrict room) {
  int before = errno;
  bool transliterates = (uintptr_t)converter & 1 && (uintptr_t)converter & TRANSLITERATES;
  size_t replaced = 0;
  converter = (iconv_t)((uintptr_t)converter & ~(uintptr_t)(transliterates ? TRANSLITERATES : 0));
  for (size_t offered = 1; from && *from && *left;) {
    char *next = *from, *end = *to;
    size_t unread = offered, spare = *room;
    size_t result = musl_iconv(converter, &next, &unread, &end, &spare);
    if (result == (size_t)-1 && errno == EINVAL && offered < *left) {
      offered++;
      continue;
    }
    if (result == 1 && transliterates) {
      __tine_unpredictable("it transliterates a character, which the model turns into '?'");
      *(char *)memchr(*to, '*', end - *to) = '?';
      replaced++;
    } else if (result != 0) {
      errno = result == (size_t)-1 ? errno : EILSEQ;
      return (size_t)-1;
    }
    *from = next;
    *left -= offered;
    *to = end;
    *room = spare;
    offered = 1;
  }
  errno = before;
  return replaced;
}
