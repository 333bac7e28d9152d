// Splits and quotes command lines.
#include "frontends/llvm/compiler/words.h"

#include "base/system/file.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { MAX_NESTED_FILES = 32 };

void words_add(struct words *words, const char *word) {
  VECTOR_PUSH(words->list, names_intern(&words->names, word));
}

void words_add_once(struct words *words, const char *word) {
  VECTOR_EACH (each, words->list)
    if (strcmp(*each, word) == 0)
      return;
  words_add(words, word);
}

void words_add_all(struct words *words, const char *const *list) {
  for (; *list; list++)
    words_add(words, *list);
}

// Returns where the word ends.
static const char *read_word(const char *text, byte_vector *word) {
  for (char quote = 0; *text && (quote || !isspace((unsigned char)*text)); text++) {
    if (*text == quote) {
      quote = 0;
    } else if (!quote && (*text == '"' || *text == '\'')) {
      quote = *text;
    } else {
      text += *text == '\\' && text[1] && (!quote || text[1] == quote || text[1] == '\\');
      VECTOR_PUSH(*word, (uint8_t)*text);
    }
  }
  VECTOR_PUSH(*word, 0);
  return text;
}

void words_split(struct words *words, const char *text) {
  byte_vector word = {0};
  while (*(text += strspn(text, " \t\n\v\f\r"))) {
    word.count = 0;
    text = read_word(text, &word);
    words_add(words, (const char *)word.at);
  }
  VECTOR_FREE(word);
}

char *words_quote(const char *const *list, size_t count) {
  byte_vector text = {0};
  for (size_t i = 0; i < count; i++) {
    text_append(&text, "\"", 1);
    for (const char *at = list[i]; *at; at++)
      text_append_format(&text, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    text_append(&text, "\"\n", 2);
  }
  return text_take(&text);
}

static bool read_response_file(const char *word, const char *directory, struct words *inner) {
  char *path = file_join(directory, word + 1);
  byte_vector text = {0};
  struct error ignored;
  bool read = file_read(path, &text, &ignored);
  if (read)
    words_split(inner, (const char *)text.at);
  VECTOR_FREE(text);
  free(path);
  return read;
}

static bool expand(struct words *words, const char *word, const char *directory, unsigned depth,
                   struct error *error) {
  struct words inner = {0};
  if (word[0] != '@' || !read_response_file(word, directory, &inner)) {
    words_add(words, word);
    return true;
  }
  VECTOR_PUSH(words->response_files, names_intern(&words->names, word + 1));
  bool ok = depth < MAX_NESTED_FILES || fail(error, "the response file %s names itself", word + 1);
  VECTOR_EACH (each, inner.list)
    ok = ok && expand(words, *each, directory, depth + 1, error);
  words_free(&inner);
  return ok;
}

bool words_expand(struct words *words, const char *word, const char *directory,
                  struct error *error) {
  return expand(words, word, directory, 0, error);
}

void words_free(struct words *words) {
  VECTOR_FREE(words->list);
  VECTOR_FREE(words->response_files);
  names_free(&words->names);
}
