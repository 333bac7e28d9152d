// musl's iconv writes '*' for a character that the target lacks. glibc's stops there.
#include "engine.h"
#include <iconv.h>

#define iconv musl_iconv
#define iconv_open musl_iconv_open
static iconv_t iconv_open(const char *to, const char *from);
static size_t iconv(iconv_t converter, char **restrict from, size_t *restrict left,
                    char **restrict to, size_t *restrict room);
#include <src/locale/iconv.c> // NOLINT(bugprone-suspicious-include)
#undef iconv
#undef iconv_open

iconv_t iconv_open(const char *to, const char *from) {
  const char *suffix = strstr(to, "//");
  if (suffix && suffix[2])
    __tine_unsupported("iconv with //TRANSLIT or //IGNORE");
  return musl_iconv_open(to, from);
}

// The input is offered a byte more at a time, so that each call converts at most one character.
size_t iconv(iconv_t converter, char **restrict from, size_t *restrict left, char **restrict to,
             size_t *restrict room) {
  int before = errno;
  for (size_t offered = 1; from && *from && *left;) {
    char *next = *from, *end = *to;
    size_t unread = offered, spare = *room;
    size_t result = musl_iconv(converter, &next, &unread, &end, &spare);
    if (result == (size_t)-1 && errno == EINVAL && offered < *left) {
      offered++;
      continue;
    }
    if (result != 0) {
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
  return 0;
}
