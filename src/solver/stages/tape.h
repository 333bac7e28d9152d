// A tape: terms flattened into steps, operands first, to be evaluated many times over. Each step
// has one value, and may also have a lane for each value of one input byte.
#pragma once
#include "solver/domains/byte_set.h"
#include "solver/slots.h"
#include "term/eval.h"

// With a lane for each byte value, a longer tape would take too much memory.
enum { TAPE_MOST_LANE_STEPS = 4096 };

struct step {
  term_t term;
  uint32_t operands[3]; // a table has only its index here; unused ones are step 0, a constant
  uint32_t tag;         // for the tape's user; 0 at first
  uint8_t op;
  bool is_root;
  bool reads_entries; // it is a table, and some entry is not a constant
  uint64_t value;
};

struct tape {
  const struct terms *terms;
  VECTOR(struct step) steps;
  u32_vector inputs; // the steps that are input bytes
  bool has_floats;
  struct slots places; // each term's step; a table's constant entries need have none
  u32_vector stack;
  VECTOR(uint64_t) lanes;
};

void tape_clear(struct tape *tape);
void tape_free(struct tape *tape);
// Adds a term as a root. False, leaving the tape useless, if some part is wider than 64 bits or the
// tape would grow past `most_steps`.
bool tape_add(struct tape *tape, term_t root, size_t most_steps);

static inline const struct term_node *step_node(const struct tape *tape, const struct step *step) {
  return term_node(tape->terms, step->term);
}

// The step of a term on the tape. That of a table's constant entry is step 0.
static inline uint32_t tape_place(const struct tape *tape, term_t term) {
  return slots_have(&tape->places, term) ? slots_get(&tape->places, term) : 0;
}

// The value of a table's entry.
static inline uint64_t tape_entry(const struct tape *tape, term_t entry) {
  const struct term_node *node = term_node(tape->terms, entry);
  return node->op == TERM_CONSTANT ? node->value
                                   : tape->steps.at[slots_get(&tape->places, entry)].value;
}

// A step's value, from those of its operands. An input keeps the value that it was given.
static inline uint64_t tape_compute(const struct tape *tape, const struct step *step) {
  const struct step *steps = tape->steps.at;
  if (step->op == TERM_INPUT || step->op == TERM_CONSTANT)
    return step->value;
  uint64_t first = steps[step->operands[0]].value;
  if (step->op == TERM_TABLE)
    return tape_entry(tape, node_table_select(step_node(tape, step), first));
  return node_apply(step_node(tape, step), first, steps[step->operands[1]].value,
                    steps[step->operands[2]].value);
}

// Computes every step. True if no root is 0.
bool tape_run(struct tape *tape);

// Makes room for lanes; the tape has at most TAPE_MOST_LANE_STEPS steps.
void tape_reserve_lanes(struct tape *tape);

static inline uint64_t *tape_lanes(const struct tape *tape, uint32_t step) {
  return tape->lanes.at + (size_t)step * BYTE_VALUES;
}

// Computes the listed lanes of one step. An operand with the same tag is read from its lanes, and
// any other from its value. An input's lanes are their own numbers.
void tape_run_lanes(struct tape *tape, uint32_t place, const uint8_t *lanes, unsigned count);
