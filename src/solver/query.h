// A query: a goal that the path's model does not satisfy, with the constraints that bear on it.
//
// Those are gathered outwards from the goal's bytes, nearest first, so a query may hold only part
// of its independent set. If that part has no solution, nor has the whole; and a solution of the
// part is a solution of the whole if the constraints on the bytes that it changes still hold.
#pragma once
#include "solver/domains/byte_set.h"
#include "solver/inputs.h"
#include "solver/solver.h"

struct assignment {
  uint32_t input;
  uint8_t value;
};

struct query {
  const struct path *path;
  enum effort effort;
  u32_vector conditions;           // the goal, and then constraints
  VECTOR(struct block_mask) bytes; // all that the conditions read, each once, in the order met
  size_t goal_blocks;              // the first so many of `bytes` are the goal's
  size_t followed;                 // the first so many of `bytes` have all their constraints here
  struct map masks;     // block + 1 to the bytes met, and above those, the connected ones
  struct slots members; // the conditions, and the listed constraints they came from
  enum { TAPE_STALE, TAPE_READY, TAPE_IMPOSSIBLE } tape_state;

  // A stage that answers "feasible" leaves the bytes that it would change here.
  VECTOR(struct assignment) changes;
  // A stage whose "infeasible" is worth keeping leaves here the conditions that it needed, and the
  // bytes whose domains it needed.
  u32_vector core, core_inputs;
};

void query_start(struct solver *solver, const struct path *path, term_t goal, enum effort effort);
// Gathers the constraints on all bytes met so far, and then more, until there are `wanted`.
void query_widen(struct solver *solver, size_t wanted);
void query_free(struct query *query);
bool query_has_byte(const struct query *query, uint32_t input);

static inline term_t query_goal(const struct query *query) { return query->conditions.at[0]; }

// Whether it holds all of its independent set.
static inline bool query_is_whole(const struct query *query) {
  return query->followed == query->bytes.count;
}

// Lists the constraints in the order in which they were first given to this function, as `ages`
// records it. So the list for a path tends to start with the list for its parent.
void query_sort_constraints(const struct query *query, struct map *ages, u32_vector *sorted);

// `input` is each byte of the block mask in turn.
#define BLOCK_EACH(input, bytes)                                                             \
  for (uint32_t rest_ = (bytes).mask, input;                                                 \
       rest_ && ((input) = (bytes).block * BLOCK_BYTES + (unsigned)__builtin_ctz(rest_), 1); \
       rest_ &= rest_ - 1)

// Proposes a value, unless the byte has it already or is not connected to the goal.
void query_change(struct query *query, uint32_t input, uint8_t value);

// Puts the conditions on the solver's tape, with the model's values as its inputs and all tags 0.
// False if a tape cannot hold them.
bool query_load_tape(struct solver *solver);
// Proposes the values that the tape's inputs now have.
void query_change_to_tape(struct solver *solver);
// Takes back as many of the changes as it cheaply can, keeping the conditions true.
void query_minimise_changes(struct solver *solver);

// The path with the changes made, if evaluation shows that its model satisfies the goal and all its
// constraints; else NULL. The goal is not added.
struct path *query_check_changes(struct solver *solver);
