// musl's glob, with GNU's flags.
#include "engine.h"
#include <glob.h>
#include <stdbool.h>

enum { GLOB_ALTDIRFUNC = 1 << 9, GLOB_BRACE = 1 << 10, GLOB_NOMAGIC = 1 << 11 };

typedef int error_handler(const char *path, int code);

#undef glob64
#undef globfree64
#pragma push_macro("weak_alias")
#undef weak_alias
#define weak_alias(old, new)
#define glob musl_glob
static int glob(const char *pattern, int flags, error_handler *on_error, glob_t *found);
#include <src/regex/glob.c> // NOLINT(bugprone-suspicious-include)
#undef glob
#pragma pop_macro("weak_alias")

// In glibc, a final slash after a plain name only asks for a directory to be marked.
static int glob_one(const char *pattern, int flags, error_handler *on_error, glob_t *found) {
  size_t length = strlen(pattern);
  if (length < 2 || pattern[length - 1] != '/')
    return musl_glob(pattern, flags, on_error, found);
  const char *slash = memrchr(pattern, '/', length - 1);
  bool is_plain = length > 2 && pattern[length - 2] != '/' && !strpbrk(slash ?: pattern, "*?[");
  if (!is_plain) {
    if (pattern[length - 2] == '/' || (flags & (length == 2 ? GLOB_MARK : GLOB_NOCHECK)))
      __tine_unpredictable("it globs a pattern whose final slashes glibc may double or drop");
    return musl_glob(pattern, flags, on_error, found);
  }
  char *name = __libc_malloc(length);
  strlcpy(name, pattern, length);
  int result = musl_glob(name, flags | GLOB_MARK, on_error, found);
  __libc_free(name);
  return result;
}

// The comma or closing brace that ends an alternative, or NULL.
static const char *alternative_end(const char *at, int flags) {
  for (size_t depth = 0; *at; at++) {
    if (*at == '\\' && !(flags & GLOB_NOESCAPE) && at[1])
      at++;
    else if (!depth && (*at == ',' || *at == '}'))
      return at;
    else
      depth += (*at == '{') - (*at == '}');
  }
  return NULL;
}

// Appends to `found`.
static int glob_braces(const char *pattern, int flags, error_handler *on_error, glob_t *found) {
  const char *open = pattern;
  while (*open && *open != '{')
    open += 1 + (*open == '\\' && !(flags & GLOB_NOESCAPE) && open[1]);
  const char *close = *open ? open : NULL;
  while (close && *close != '}')
    close = alternative_end(close + 1, flags);
  if (!close)
    return glob_one(pattern, flags, on_error, found);
  char *expanded = __libc_malloc(strlen(pattern));
  int result = 0;
  for (const char *start = open; start != close && (!result || result == GLOB_NOMATCH);) {
    const char *end = alternative_end(++start, flags);
    strcpy(mempcpy(mempcpy(expanded, pattern, open - pattern), start, end - start), close + 1);
    result = glob_braces(expanded, flags, on_error, found);
    start = end;
  }
  __libc_free(expanded);
  return result;
}

int glob(const char *restrict pattern, int flags, error_handler *on_error, glob_t *restrict found) {
  if (flags & GLOB_ALTDIRFUNC)
    __tine_unsupported("glob with GLOB_ALTDIRFUNC");
  if ((flags & GLOB_NOMAGIC) && !strpbrk(pattern, "*?[\\"))
    flags |= GLOB_NOCHECK;
  if (!(flags & GLOB_BRACE) || !strchr(pattern, '{'))
    return glob_one(pattern, flags, on_error, found);
  if (!(flags & GLOB_APPEND)) {
    found->gl_pathc = 0;
    found->gl_pathv = NULL;
    found->gl_offs = flags & GLOB_DOOFFS ? found->gl_offs : 0;
  }
  size_t before = found->gl_pathc;
  flags |= GLOB_APPEND;
  int result = glob_braces(pattern, flags & ~GLOB_NOCHECK, on_error, found);
  if (result && result != GLOB_NOMATCH)
    return result;
  return found->gl_pathc != before ? 0 : musl_glob(pattern, flags, on_error, found);
}
weak_alias(glob, glob64);
weak_alias(globfree, globfree64);
