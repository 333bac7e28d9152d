// Finds a function's preconditions, postconditions and loop invariants.
//
// They are about the calls that meet no fault. So a precondition is a necessary one: it holds of
// every input on which the function returns without a fault.
#pragma once
#include "explore/explore.h"
#include "ir/c_types.h"

// X(NAME, name)
#define CERTAINTIES(X)      \
  X(BOUNDED, "bounded")     \
  X(INDUCTION, "induction") \
  X(ALL_PATHS, "all-paths")

enum certainty {
#define X(NAME, name) CERTAINTY_##NAME,
  CERTAINTIES(X)
#undef X
};

enum invariant_kind { INVARIANT_PRECONDITION, INVARIANT_POSTCONDITION, INVARIANT_OF_LOOP };

// Its texts are among the program's names.
struct invariant {
  enum invariant_kind kind;
  struct place place; // of a loop
  const char *expression;
  enum certainty certainty;
};

struct invariant_request {
  struct program *program; // with a generated driver
  const struct explore_options *options;
  struct c_types *types;
  const struct c_type *arguments, *result; // the first is a structure of the parameters
  bool has_sized_input;                    // so that nothing is proved for every size
};

struct invariants {
  VECTOR(struct invariant) all; // by kind, and then by loop
  uint64_t paths, returns;
  char *unexplored; // why some paths were not followed, or NULL
  char *unproved;   // why induction could not make up for that, or NULL
};

// `found` is zeroed.
void invariants_find(const struct invariant_request *request, struct invariants *found);
void invariants_free(struct invariants *found);
