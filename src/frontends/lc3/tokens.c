#include "frontends/lc3/tokens.h"

#include "base/text.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

enum { HUGE_NUMBER = 1 << 28 };

// Outside comments only ASCII matters, so the rest of UTF-16 becomes question marks.
static void decode(byte_vector *text, const uint8_t *bytes, size_t count) {
  bool is_little = count >= 2 && bytes[0] == 0xFF && bytes[1] == 0xFE;
  bool is_big = count >= 2 && bytes[0] == 0xFE && bytes[1] == 0xFF;
  text_append(text, "", 0);
  if (is_little || is_big) {
    for (size_t i = 2; i + 1 < count; i += 2) {
      uint8_t low = bytes[i + is_big], high = bytes[i + is_little];
      text_append(text, high || low > 0x7F ? (const uint8_t *)"?" : &low, 1);
    }
  } else if (count) {
    size_t mark = text_mark_length(bytes, count);
    text_append(text, bytes + mark, count - mark);
  }
}

static const char *find_comment(const char *text) {
  while (token_next(&text).kind != TOKEN_END) {
  }
  return *text ? text + 1 : NULL;
}

bool lc3_split_lines(struct lc3_source *source, const uint8_t *bytes, size_t count,
                     struct error *error) {
  if (count > LC3_MOST_SOURCE_BYTES)
    return fail(error, "%s is over 4 MB long", source->path);
  decode(&source->text, bytes, count);
  char *at = (char *)source->text.at, *end = at + source->text.count;
  while (at < end) {
    char *stop = at + strcspn(at, "\r\n");
    if (stop < end && !*stop)
      return lc3_fail_at(source, (uint32_t)source->lines.count + 1, error,
                         "there is a zero byte here, so this is not a text file");
    size_t ending = stop[0] == '\r' && stop[1] == '\n' ? 2 : 1;
    *stop = 0;
    VECTOR_PUSH(source->lines, (struct lc3_line){.text = at, .comment = find_comment(at)});
    at = stop + min_u64(ending, (size_t)(end - stop));
  }
  return true;
}

// Text that was copied from a web page has no-break spaces, and DOS ends a file with Ctrl-Z.
static size_t space_at(const char *at) {
  if (*at && strchr(" \t\f\v,\x1A", *at))
    return 1;
  return text_starts_with(at, "\xC2\xA0") ? 2 : text_starts_with(at, "\xE3\x80\x80") ? 3 : 0;
}

static bool is_mark(char character) { return character && strchr(":[]&|=!<>", character); }

struct lc3_token token_next(const char **text) {
  const char *at = *text;
  while (space_at(at))
    at += space_at(at);
  struct lc3_token token = {TOKEN_WORD, at, 0};
  if (!*at || *at == ';') {
    token.kind = TOKEN_END;
  } else if (*at == '"') {
    for (at++; *at && *at != '"'; at++)
      at += *at == '\\' && at[1];
    token.kind = *at ? TOKEN_STRING : TOKEN_OPEN_STRING;
    at += *at != 0;
  } else if (is_mark(*at)) {
    token.kind = TOKEN_MARK;
    at += strchr("=!<>", *at) && at[1] == '=' ? 2 : 1;
  } else {
    do // the # of "R1#5" starts a number
      at++;
    while (*at && !strchr(";\"#", *at) && !is_mark(*at) && !space_at(at));
  }
  token.length = (int)(at - token.at);
  *text = at;
  return token;
}

bool token_is(struct lc3_token token, const char *word) {
  return strlen(word) == (size_t)token.length &&
         strncasecmp(token.at, word, (size_t)token.length) == 0;
}

bool token_is_name(struct lc3_token token) {
  for (int i = 0; i < token.length; i++)
    if (!isalnum((uint8_t)token.at[i]) && token.at[i] != '_')
      return false;
  return token.kind == TOKEN_WORD && !isdigit((uint8_t)token.at[0]);
}

int token_register(struct lc3_token token) {
  bool is_one = token.length == 2 && toupper((uint8_t)token.at[0]) == 'R' && token.at[1] >= '0' &&
                token.at[1] <= '7';
  return is_one ? token.at[1] - '0' : -1;
}

static bool take(const char **at, const char *end, char letter) {
  bool is_there = *at < end && tolower((uint8_t)**at) == letter;
  *at += is_there;
  return is_there;
}

bool token_number(struct lc3_token token, struct lc3_number *number) {
  const char *at = token.at, *end = at + token.length;
  take(&at, end, '#');
  bool is_negative = take(&at, end, '-');
  if (end - at > 2 && at[0] == '0' && tolower((uint8_t)at[1]) == 'x')
    at++;
  int base = take(&at, end, 'x') ? 16 : take(&at, end, 'b') ? 2 : 10;
  if (!is_negative && !take(&at, end, '+'))
    is_negative = take(&at, end, '-');
  if (token.kind != TOKEN_WORD || at == end)
    return false;
  int64_t value = 0;
  for (; at < end; at++) {
    int letter = tolower((uint8_t)*at);
    int digit = isdigit(letter) ? letter - '0' : isxdigit(letter) ? letter - 'a' + 10 : base;
    if (digit >= base)
      return false;
    value = (int64_t)min_u64((uint64_t)(value * base + digit), HUGE_NUMBER);
  }
  *number = (struct lc3_number){(int32_t)(is_negative ? -value : value), base != 10};
  return true;
}

void token_unquote(struct lc3_token token, byte_vector *characters) {
  static const char letters[] = "abefnrtv0", meanings[] = "\a\b\x1B\f\n\r\t\v";
  text_append(characters, "", 0);
  for (int i = 1; i < token.length - 1; i++) {
    const char *letter = token.at[i] == '\\' ? strchr(letters, token.at[++i]) : NULL;
    text_append(characters, letter ? &meanings[letter - letters] : &token.at[i], 1);
  }
}
