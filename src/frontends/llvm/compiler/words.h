// A command line, and the quoting that response files and compilation databases share.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "base/vector.h"

// A zeroed line is empty. It owns its words.
struct words {
  string_vector list;
  string_vector response_files; // those that words_expand has read
  struct names names;
};

void words_add(struct words *words, const char *word);
// Adds the word unless the line has it.
void words_add_once(struct words *words, const char *word);
// Adds each word up to the first NULL.
void words_add_all(struct words *words, const char *const *list);
#define WORDS_ADD(words, ...) words_add_all(words, (const char *const[]){__VA_ARGS__, NULL})

// Adds the words of a text, in which white space separates, and quotes and backslashes protect.
void words_split(struct words *words, const char *text);
// The inverse, for the caller to free.
char *words_quote(const char *const *list, size_t count);

// Adds the word or, if it is @FILE and the file can be read from `directory`, the file's words.
bool words_expand(struct words *words, const char *word, const char *directory,
                  struct error *error);

void words_free(struct words *words);
