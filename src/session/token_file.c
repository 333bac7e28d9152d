#include "session/token_file.h"

#include "base/system/file.h"
#include "base/wire.h"

#include <ctype.h>
#include <string.h>

// What is between the first and the last quote. Returns what is wrong with it, or NULL.
static const char *read_token(const char *at, const char *end, byte_vector *token) {
  at = memchr(at, '"', (size_t)(end - at));
  if (!at || end - at < 2 || end[-1] != '"')
    return "expected a token in double quotes, as in keyword=\"while\"";
  for (token->count = 0, at++, end--; at < end; at++) {
    if (*at != '\\') {
      VECTOR_PUSH(*token, (uint8_t)*at);
    } else if (end - at > 1 && (at[1] == '\\' || at[1] == '"')) {
      VECTOR_PUSH(*token, (uint8_t)*++at);
    } else if (end - at > 3 && at[1] == 'x' && isxdigit((uint8_t)at[2]) &&
               isxdigit((uint8_t)at[3])) {
      VECTOR_PUSH(*token, (uint8_t)strtoul((char[]){at[2], at[3], '\0'}, NULL, 16));
      at += 3;
    } else {
      return "a backslash must start \\\\, \\\" or \\x with two hexadecimal digits";
    }
  }
  return NULL;
}

bool token_file_read(const char *path, byte_vector *tokens, struct error *error) {
  byte_vector contents = {0}, token = {0};
  bool is_read = file_read(path, &contents, error);
  const char *at = (const char *)contents.at, *all = at + contents.count;
  for (unsigned line = 1; is_read && at < all; line++) {
    const char *next = memchr(at, '\n', (size_t)(all - at)), *end = next ? next : all;
    while (at < end && isspace((uint8_t)*at))
      at++;
    while (at < end && isspace((uint8_t)end[-1]))
      end--;
    if (at < end && *at != '#') {
      const char *wrong = read_token(at, end, &token);
      is_read = !wrong || fail(error, "%s:%u: %s", path, line, wrong);
      wire_put_bytes(tokens, token.at, token.count);
    }
    at = next ? next + 1 : all;
  }
  VECTOR_FREE(contents);
  VECTOR_FREE(token);
  return is_read;
}
