// Operations on ranges of bytes, whose length may be symbolic. A byte that may be beyond the
// length is changed only on that condition, so the length stays symbolic.
#pragma once
#include "exec/memory/access.h"

// A checked range at a concrete offset. Its length is from `least` to `most`.
struct block {
  const struct object *object; // NULL if it is empty
  uint64_t offset, least, most;
  term_t length; // TERM_NONE if it is concrete
};

bool block_check(struct exec *exec, struct value pointer, struct value length,
                 enum access_kind kind, struct block *block);
// Whether a byte, counted from the block's start, is within its length.
term_t block_holds(struct exec *exec, const struct block *block, uint64_t index);
// Writes a byte of a block, if it is within its length.
void block_write(struct exec *exec, const struct block *block, struct object *owned, uint64_t index,
                 struct value byte);
bool block_copy(struct exec *exec, struct value to, struct value from, struct value length);
bool block_fill(struct exec *exec, struct value to, struct value byte, struct value length);
// A string for a name or a message, with the model's bytes where it is symbolic. It is interned.
bool block_text(struct exec *exec, struct value pointer, const char **text);

// Reports the unset bytes of a block that is output.
void block_check_set(struct exec *exec, const struct block *block);
