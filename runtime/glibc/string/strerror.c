// glibc's texts for error codes, and both of its forms of strerror_r.
#define strerror_r posix_strerror_r
#include "unused.h"
#include <string.h>
#undef strerror_r
#include "libc/packed_texts.h"
#include <errno.h>
#include <stdio.h>

static const char texts[] =
#include <error_texts.inc>
    ;

const char *strerrorname_np(int code) {
  static const char names[] =
#include <error_names.inc>
      ;
  return packed_text(names, sizeof names, code);
}

const char *strerrordesc_np(int code) { return packed_text(texts, sizeof texts, code); }

char *strerror_r(int code, char *buffer, size_t size) {
  const char *text = packed_text(texts, sizeof texts, code);
  if (text)
    return (char *)text;
  snprintf(buffer, size, "Unknown error %d", code);
  return buffer;
}

char *strerror(int code) {
  static char unknown[sizeof "Unknown error -2147483648"];
  return strerror_r(code, unknown, sizeof unknown);
}

char *strerror_l(int code, UNUSED locale_t locale) { return strerror(code); }

int __xpg_strerror_r(int code, char *buffer, size_t size) {
  const char *text = strerror_r(code, buffer, size);
  if (text == buffer)
    return EINVAL;
  return strlcpy(buffer, text, size) < size ? 0 : ERANGE;
}
