// The tokens that mutations put into an input.
#pragma once
#include "base/random.h"
#include "ir/program.h"
#include "store/records.h"

// Tokens are drawn by their group, so that a large table does not drown a small one.
enum token_group {
  TOKENS_GIVEN,      // by the user
  TOKENS_CHARACTERS, // that the input was compared with
  TOKENS_COMPARED,   // the same, of words and texts
  TOKENS_LEARNT,     // changes that have led to a new edge
  TOKENS_TEXTS,      // the program's longer ones, of which a few words are drawn
  TOKENS_CONSTANT,   // and from here on, one group for each table or file of the program
};

struct token {
  uint32_t first, count;
};

struct dictionary {
  byte_vector bytes;
  VECTOR(VECTOR(struct token)) groups;
  u32_vector tickets; // groups of constants, each as often as its size deserves
  struct map known;
};

// With the texts among the program's constants.
void dictionary_start(struct dictionary *dictionary, const struct program *program);
void dictionary_free(struct dictionary *dictionary);
void dictionary_add(struct dictionary *dictionary, uint32_t group, const uint8_t *bytes,
                    size_t count);
// Empty if the group is. It lasts until the next is added. TOKENS_CONSTANT stands for all those.
struct bytes dictionary_draw(const struct dictionary *dictionary, enum token_group group,
                             struct random *random);
