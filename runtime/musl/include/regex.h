// musl's regular expressions, with the sizes and public fields of glibc's types.
#pragma once

typedef int regoff_t;
#define __DEFINED_regoff_t

typedef struct {
  void *__opaque, *__padding[5];
  __SIZE_TYPE__ re_nsub;
  unsigned __flags;
} __glibc_regex_t;

// musl's header defines its structure under a tag and a type name, and then declares functions
// that take it. The definition is renamed and left unused, and the functions are declared again.
#define regcomp __unused_regcomp
#define regerror __unused_regerror
#define regexec __unused_regexec
#define regfree __unused_regfree
#include_next <regex.h>
#undef regcomp
#undef regerror
#undef regexec
#undef regfree
#define regex_t __glibc_regex_t

int regcomp(regex_t *restrict pattern, const char *restrict text, int flags);
int regexec(const regex_t *restrict pattern, const char *restrict text, size_t count,
            regmatch_t *restrict matches, int flags);
size_t regerror(int code, const regex_t *restrict pattern, char *restrict buffer, size_t size);
void regfree(regex_t *pattern);
