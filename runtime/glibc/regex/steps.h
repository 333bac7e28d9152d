// A compiled regular expression is an array of steps, whose jumps are relative.
//
// Characters are only ever compared, never used as an index, so those of a symbolic pattern or text
// stay symbolic, and a test of one forks two ways.
#pragma once
#include "glibc/regex/interface.h"
#include <stdbool.h>

enum step_kind {
  STEP_CHARACTER, // `a`
  STEP_SET,       // one of the `a` items that follow, or none of them if `b`
  ITEM_RANGE,     // from `a` to `b`
  ITEM_CLASS,     // the wctype `a`
  STEP_CHOICE,    // jumps by `a`, or else by `b`
  STEP_JUMP,      // by `a`
  STEP_SAVE,      // the position, as the start (even) or the end (odd) of group `a` / 2
  STEP_REFERENCE, // the text of group `a`
  STEP_ANCHOR,    // `a` is the character that spells it
  STEP_MATCH,
};

struct regex_step {
  enum step_kind kind;
  int a, b;
};

// Reads the character at `*at`, which is before `length`, translated and folded as the pattern
// asks. A byte that starts no character of a multibyte locale comes back negated.
int __regex_character(const regex_t *pattern, const char *text, int length, int *at);

// The pattern comes with its syntax and translation, and a buffer that is null or from malloc.
enum regex_error __regex_compile(regex_t *pattern, const char *text, size_t length);

struct regex_search {
  const char *text;
  int length;
  int first, last; // the places to start at, in that order
  int stop;        // no match goes past this
  int flags;       // REG_NOTBOL and REG_NOTEOL
  bool any_match;  // will do, rather than the longest
};

// On success, `*groups` is a block from __libc_malloc with the whole match and then each group.
enum regex_error __regex_search(const regex_t *pattern, struct regex_search search,
                                regmatch_t **groups);

const char *__regex_error_text(enum regex_error error);
