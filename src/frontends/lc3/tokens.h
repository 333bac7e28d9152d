// Lines and tokens of LC-3 assembly and of its annotations.
#pragma once
#include "frontends/lc3/source.h"

struct lc3_token {
  enum { TOKEN_END, TOKEN_WORD, TOKEN_STRING, TOKEN_OPEN_STRING, TOKEN_MARK } kind;
  const char *at; // a string's has its quotes
  int length;
};

// For "%.*s". A long token is cut short.
#define TOKEN_TEXT(token) ((token).length < 60 ? (token).length : 60), (token).at

// Fills in the source's text and lines, whatever editor saved the bytes.
bool lc3_split_lines(struct lc3_source *source, const uint8_t *bytes, size_t count,
                     struct error *error);

// Takes the next token. Commas are as spaces, and a semicolon ends the text.
struct lc3_token token_next(const char **text);
// In any letter case.
bool token_is(struct lc3_token token, const char *word);
bool token_is_name(struct lc3_token token);
// From 0 to 7, or -1.
int token_register(struct lc3_token token);

struct lc3_number {
  int32_t value;   // huge ones are clamped
  bool is_pattern; // it is in hexadecimal or binary, so it may stand for a negative one
};

bool token_number(struct lc3_token token, struct lc3_number *number);
// Appends a string's characters.
void token_unquote(struct lc3_token token, byte_vector *characters);
