// The state of compiling one pattern. Steps are emitted as the text is read.
#pragma once
#include "glibc/regex/steps.h"

struct parser {
  regex_t *pattern;
  const char *text;
  int length, at;
  int count;             // of steps
  unsigned ended_groups; // a bit for each of the first nine that may be referred to
  enum regex_error error;
};

// These return false once there is an error.

static inline bool fail(struct parser *parser, enum regex_error error) {
  parser->error = error;
  return false;
}

// Puts a step before the one at `index`.
bool __regex_insert(struct parser *parser, int index, struct regex_step step);

static inline bool emit(struct parser *parser, enum step_kind kind, int a, int b) {
  return __regex_insert(parser, parser->count, (struct regex_step){kind, a, b});
}

// Reads what follows a '['.
bool __regex_bracket(struct parser *parser);

static inline bool allows(const struct parser *parser, unsigned long syntax) {
  return parser->pattern->syntax & syntax;
}

static inline bool at_end(const struct parser *parser) { return parser->at == parser->length; }

static inline int read_character(struct parser *parser) {
  return __regex_character(parser->pattern, parser->text, parser->length, &parser->at);
}
