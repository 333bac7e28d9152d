// The loops of the user's code, found in its bytecode.
#pragma once
#include "base/map.h"
#include "ir/program.h"

enum loop_part {
  LOOP_OUTSIDE,
  LOOP_BODY,
  LOOP_PREFIX, // it may lead to one of the loop's own invariants in the same turn
};

struct loop {
  const struct function *function;
  uint32_t head, size;
  bool has_invariant;
  uint8_t *parts; // for each instruction of the function
};

struct loops {
  VECTOR(struct loop) all;
  struct map heads;      // from an instruction to its loop's number, from 1
  struct map invariants; // the same, from a call of tine_invariant
  struct map originals;  // from the copy of a loop's test to the test, which is the loop's head
};

// Finds all of them, with no regard to invariants, or else lists the heads of those that have one.
// `loops` is zeroed.
void loops_find(struct loops *loops, const struct program *program, bool wants_all);
void loops_free(struct loops *loops);

static inline enum loop_part loop_part(const struct loop *loop, uint32_t instruction) {
  return instruction >= loop->function->entry && instruction < loop->function->end
             ? loop->parts[instruction - loop->function->entry]
             : LOOP_OUTSIDE;
}

// The loop that starts at the instruction, or NULL.
static inline const struct loop *loop_at(const struct loops *loops, uint32_t instruction) {
  uint64_t number = map_get(&loops->heads, instruction);
  return number ? &loops->all.at[number - 1] : NULL;
}
