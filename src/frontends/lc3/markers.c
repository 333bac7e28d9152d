// An annotation that is taken for a plain comment changes grades without a sign, so a comment that
// looks like one is refused. Prose such as "check R0 first" must still pass.
#include "frontends/lc3/markers.h"

#include "frontends/lc3/tokens.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

static bool is_marker(struct lc3_token token) {
  return token_is(token, "TINE") || token_is(token, "KLC3");
}

const char *lc3_after_marker(const char *comment) {
  struct lc3_token first = token_next(&comment);
  while (first.kind == TOKEN_END && *comment)
    comment++, first = token_next(&comment);
  return is_marker(first) && token_is(token_next(&comment), ":") ? comment : NULL;
}

// The next run of letters, digits and underscores, whatever lies before it.
static struct lc3_token next_name(const char **text) {
  while (**text && !isalnum((uint8_t)**text))
    ++*text;
  struct lc3_token name = {**text ? TOKEN_WORD : TOKEN_END, *text, 0};
  for (; isalnum((uint8_t)**text) || **text == '_'; ++*text)
    name.length++;
  return name;
}

static bool is_in_capitals(struct lc3_token token) {
  for (int i = 0; i < token.length; i++)
    if (islower((uint8_t)token.at[i]))
      return false;
  return true;
}

static bool is_among(struct lc3_token token, const char *words) {
  for (struct lc3_token word; (word = next_name(&words)).length;)
    if (word.length == token.length && !strncasecmp(word.at, token.at, (size_t)word.length))
      return true;
  return false;
}

enum likeness { LIKE_PROSE, LIKE_COMMAND, LIKE_NOTHING_ELSE };

static enum likeness likeness_of(const char *text) {
  struct lc3_token command = next_name(&text), second = next_name(&text), third = next_name(&text);
  bool is_check = token_is(command, "CHECK");
  bool is_rare =
      token_is(command, "SET_DATA_DEFAULT_FLAG") ||
      (is_among(command, "SYMBOLIC KEYBOARD") && token_is(second, "as")) ||
      (token_is(command, "ISSUE") &&
       is_among(second, "DEFINE SET_LEVEL SET_HINT SET_DESCRIPTION")) ||
      (is_check && (token_is(second, "LAST_INST") || strcasestr(command.at, "DUMP_GOLD") ||
                    (token_is(second, "MEMORY") && token_number(third, &(struct lc3_number){0}))));
  if (is_rare && is_in_capitals(command))
    return LIKE_NOTHING_ELSE;
  bool is_command =
      is_rare || (token_is(command, "ENTRY") && !second.length) ||
      is_among(command, "READ_ONLY INPUT_FILE INSTANT_HALT") ||
      (is_check && (is_among(second, "OUTPUT MEMORY") || token_register(second) >= 0)) ||
      (is_in_capitals(command) &&
       is_among(command, "CHECK SYMBOLIC KEYBOARD ISSUE UNINITIALIZED UNINITIALISED"));
  return is_command ? LIKE_COMMAND : LIKE_PROSE;
}

// One letter added, dropped or changed, or two swapped.
static bool is_one_slip_from(struct lc3_token token, const char *word) {
  int length = (int)strlen(word), start = 0, own = token.length;
  while (start < own && start < length && toupper((uint8_t)token.at[start]) == word[start])
    start++;
  while (own > start && length > start && toupper((uint8_t)token.at[own - 1]) == word[length - 1])
    own--, length--;
  return (own - start <= 1 && length - start <= 1) ||
         (own == length && own - start == 2 &&
          toupper((uint8_t)token.at[start]) == word[start + 1] &&
          toupper((uint8_t)token.at[start + 1]) == word[start]);
}

bool lc3_check_unmarked(const char *text, struct error *error) {
  const char *comment = strchr(text, ';');
  for (struct lc3_token name; (name = next_name(&text)).length;) {
    bool is_in_comment = comment && name.at > comment;
    // A line of data that is commented out takes its annotation with it.
    if (is_in_comment && name.at[-1] == '.' && is_among(name, "FILL BLKW STRINGZ"))
      return true;
    bool is_near = is_in_comment && text[strspn(text, " \t")] == ':' &&
                   (is_one_slip_from(name, "TINE") || is_one_slip_from(name, "KLC3"));
    if (((is_marker(name) || is_near) && likeness_of(text) != LIKE_PROSE) ||
        (is_in_comment && likeness_of(name.at) == LIKE_NOTHING_ELSE))
      return fail(
          error,
          "'%.60s' looks like an annotation, but only a comment that starts with 'TINE:' or "
          "'KLC3:' is one; correct it, or reword the comment",
          name.at);
  }
  return true;
}
