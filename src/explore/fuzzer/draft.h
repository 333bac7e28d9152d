// A draft is a list of inputs of which a few have been edited.
#pragma once
#include "features/concolic/given.h"

enum { MOST_EDITS = 4 };

struct draft {
  const struct given_inputs *parent;
  struct given_inputs inputs;
  unsigned count;
  struct edit {
    size_t index;
    byte_vector bytes;
    uint64_t length; // for the input before it
  } edits[MOST_EDITS];
};

// Whether the input before it holds its size, so that it can grow and shrink.
bool input_is_resizable(const struct given_inputs *inputs, size_t index);

void draft_start(struct draft *draft, const struct given_inputs *parent);
// The bytes of that input, to change.
byte_vector *draft_edit(struct draft *draft, size_t index);
// The list lasts until the draft is next changed.
const struct given_inputs *draft_finish(struct draft *draft);
void draft_free(struct draft *draft);

// Puts `added` bytes in place of `removed` ones. They may not lie in the vector.
void bytes_replace(byte_vector *bytes, size_t place, size_t removed, const void *with,
                   size_t added);
