// The syntax that plans and configurations share: a line `version 1`, then lines of words. Quotes
// keep white space in a word, but an apostrophe is text. A word that starts with # starts a
// comment. Nothing is expanded.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "base/vector.h"

enum { WORD_FILE_VERSION = 1 };

struct word_line {
  const char *place;   // FILE:LINE
  string_vector words; // at least one, and then a NULL that is not counted
};

typedef VECTOR(struct word_line) word_file;

// Gives the lines after the version, whose texts belong to `names`. `lines` is the caller's to
// free, even after a failure.
bool word_file_read(const char *path, struct names *names, word_file *lines, struct error *error);
void word_file_free(word_file *lines);

// Puts `place` before the error's message, and returns false.
bool word_file_blame(const char *place, struct error *error);

// Appends each word after a space, quoted if this syntax or a shell needs it.
void word_file_append(byte_vector *text, string_vector words);
