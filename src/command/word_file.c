// Splits a versioned text file into lines of words.
#include "command/word_file.h"

#include "base/system/file.h"
#include "base/text.h"
#include "command/quantity.h"

#include <ctype.h>
#include <string.h>

#define BLANKS " \t\r"

bool word_file_blame(const char *place, struct error *error) {
  struct error cause = *error;
  return fail(error, "%s: %s", place, cause.message);
}

static bool is_letter(char character) { return isalnum((uint8_t)character) || character & 0x80; }

// As in "Bob's". Something must come before `at`.
static bool is_possessive(const char *at) {
  return is_letter(at[-1]) && text_starts_with(at, "'s") && !is_letter(at[2]) && at[2] != '\'';
}

static const char *closing_quote(const char *opening) {
  const char *end = strchr(opening + 1, *opening);
  while (end && is_possessive(end))
    end = strchr(end + 1, *opening);
  return end;
}

// Just after a letter, a quote opens only if it is clearly closed, as in -I'my folder'. Any other
// is an apostrophe, as in O'Brien.
static bool opens_quote(const char *word, const char *at) {
  if (*at != '"' && *at != '\'')
    return false;
  if (at == word || !is_letter(at[-1]))
    return true;
  const char *end = closing_quote(at);
  return end && !is_possessive(at) && !is_letter(end[1]) && !strchr(BLANKS, at[1]);
}

// Returns what follows the word, or NULL if a quote is left open.
static const char *read_word(const char *text, byte_vector *word) {
  for (const char *start = text; *text && !strchr(BLANKS, *text);) {
    if (!opens_quote(start, text)) {
      text_append(word, text++, 1);
      continue;
    }
    const char *end = closing_quote(text);
    if (!end)
      return NULL;
    text_append(word, text + 1, (size_t)(end - text - 1));
    text = end + 1;
  }
  return text;
}

static bool split(const char *text, struct names *names, string_vector *words) {
  byte_vector word = {0};
  while (text && *(text += strspn(text, BLANKS)) && *text != '#') {
    word.count = 0;
    text = read_word(text, &word);
    VECTOR_PUSH(*words, names_intern_span(names, (const char *)word.at, word.count));
  }
  VECTOR_FREE(word);
  VECTOR_PUSH(*words, NULL);
  words->count--;
  return text != NULL;
}

static bool check_version(string_vector words, struct error *error) {
  uint64_t version = 0;
  if (words.count != 2 || strcmp(words.at[0], "version") != 0 ||
      !quantity_parse_count(words.at[1], &version) || !version)
    return fail(error, "the file must start with 'version %d'", WORD_FILE_VERSION);
  return version <= WORD_FILE_VERSION ||
         fail(error, "version %s is newer than this Tine, which reads version %d", words.at[1],
              WORD_FILE_VERSION);
}

bool word_file_read(const char *path, struct names *names, word_file *lines, struct error *error) {
  byte_vector contents = {0};
  bool read = file_read_text(path, &contents, error), versioned = false;
  char *rest = read ? (char *)contents.at : NULL;
  if (read && strlen((char *)contents.at) != contents.count)
    read = fail(error, "%s is not a text file", path);
  for (size_t number = 1; read && rest; number++) {
    char *place = xformat("%s:%zu", path, number);
    struct word_line line = {.place = names_intern(names, place)};
    free(place);
    read = split(strsep(&rest, "\n"), names, &line.words) || fail(error, "a quote is not closed");
    if (read && line.words.count && versioned) {
      VECTOR_PUSH(*lines, line);
      continue;
    }
    if (read && line.words.count)
      read = versioned = check_version(line.words, error);
    if (!read)
      word_file_blame(line.place, error);
    VECTOR_FREE(line.words);
  }
  VECTOR_FREE(contents);
  return read && (versioned || fail(error, "%s is empty; it must start with 'version %d'", path,
                                    WORD_FILE_VERSION));
}

void word_file_free(word_file *lines) {
  VECTOR_EACH (line, *lines)
    VECTOR_FREE(line->words);
  VECTOR_FREE(*lines);
}

void word_file_append(byte_vector *text, string_vector words) {
  VECTOR_EACH (word, words) {
    const char *quote = !**word || strpbrk(*word, BLANKS "\n\"'#$&()*;<>?[\\]`{|}~!") ? "'" : "";
    text_append_format(text, " %s", quote);
    for (const char *at = *word; *at; at++)
      if (*at == '\'')
        text_append_format(text, "'\"'\"'");
      else
        text_append(text, at, 1);
    text_append_format(text, "%s", quote);
  }
}
