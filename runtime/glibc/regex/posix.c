// POSIX's interface to regular expressions.
#include "glibc/regex/steps.h"
#include "unused.h"
#include <stdlib.h>
#include <string.h>

int regcomp(regex_t *pattern, const char *text, int flags) {
  unsigned long syntax = flags & REG_EXTENDED ? RE_SYNTAX_POSIX_EXTENDED : RE_SYNTAX_POSIX_BASIC;
  if (flags & REG_ICASE)
    syntax |= RE_ICASE;
  if (flags & REG_NEWLINE)
    syntax = (syntax & ~RE_DOT_NEWLINE) | RE_HAT_LISTS_NOT_NEWLINE;
  *pattern = (regex_t){.syntax = syntax,
                       .newline_anchor = (flags & REG_NEWLINE) != 0,
                       .no_sub = (flags & REG_NOSUB) != 0};
  enum regex_error error = __regex_compile(pattern, text, strlen(text));
  return error == REG_ERPAREN ? REG_EPAREN : (int)error;
}

int regexec(const regex_t *pattern, const char *text, size_t count, regmatch_t *matches,
            int flags) {
  if (flags & ~(REG_NOTBOL | REG_NOTEOL | REG_STARTEND))
    return REG_BADPAT;
  regmatch_t span = flags & REG_STARTEND ? matches[0] : (regmatch_t){0, (int)strlen(text)};
  count = pattern->no_sub ? 0 : count;
  struct regex_search search = {.text = text,
                                .length = span.rm_eo,
                                .first = span.rm_so,
                                .last = span.rm_eo,
                                .stop = span.rm_eo,
                                .flags = flags,
                                .any_match = count == 0};
  regmatch_t *groups;
  if (__regex_search(pattern, search, &groups))
    return REG_NOMATCH;
  for (size_t i = 0; i < count; i++)
    matches[i] = i <= pattern->re_nsub ? groups[i] : (regmatch_t){-1, -1};
  __libc_free(groups);
  return REG_NOERROR;
}

size_t regerror(int code, UNUSED const regex_t *pattern, char *buffer, size_t size) {
  return strlcpy(buffer, __regex_error_text(code), size) + 1;
}

void regfree(regex_t *pattern) {
  free(pattern->buffer);
  free(pattern->fastmap);
  free(pattern->translate);
  pattern->buffer = NULL;
  pattern->fastmap = NULL;
  pattern->translate = NULL;
  pattern->allocated = 0;
}
