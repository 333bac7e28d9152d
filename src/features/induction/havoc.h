// What a loop writes, and the state in which all of that is arbitrary.
//
// The set is learnt by comparing each state that has come round with the one that entered. It is
// closed once a turn from the arbitrary state adds nothing. Callees need no analysis, since the
// comparison sees all of memory.
#pragma once
#include "features/table.h"

// A register, if `origin` is 0, or else a byte or a pointer in an object.
struct written {
  uint64_t origin, offset;
  uint16_t width;
  uint8_t kept_bits; // the low bits of a pointer that no turn changes
  bool may_be_unset;
  bool is_forgotten; // nothing reads it again, and it cannot be made arbitrary
};

// Zeroed but for `entry`, it is empty.
struct havoc {
  struct state *entry;
  VECTOR(struct written) cells;
  struct map numbers; // from a cell's place to its number, from 1
  bool has_grown;
};

// Adds what the running state has changed, which is at the loop's head again. If a change cannot be
// made arbitrary it adds nothing, and returns words that complete "the loop ...". Else NULL.
const char *havoc_learn(struct exec *exec, struct havoc *havoc);
// The running state is a copy of the one that entered.
void havoc_apply(struct exec *exec, const struct havoc *havoc);
void havoc_free(struct havoc *havoc);
