// A regular expression for tine_string_matches, and on the next line a text to match.
// instruments: runtime/strings/parser.c runtime/strings/bracket.c runtime/strings/matcher.c
#include "strings/pattern.h"
#include "support/fuzz.h"

#include <tine.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *input = (const char *)data, *end = memchr(input, '\n', size);
  size_t length = end ? (size_t)(end - input) : size;
  char *source = strndup(input, length);
  char *text = strndup(input + length + !!end, min_u64(size - length - !!end, 16));
  static struct pattern pattern;
  struct pattern_error error;
  if (tine_pattern_parse(&pattern, source, &error))
    assert((unsigned)tine_string_matches(text, source) <= 1);
  else
    assert(error.reason && error.offset <= strlen(source));
  free(source);
  free(text);
  return 0;
}
