// A state's lineage: the conditions that its path has gained, with its inputs and its free choices.
//
// That is the state's portable name. It names a set of inputs, so running the program again on that
// set rebuilds the state, whatever the heuristics do the second time. Lineages form a tree.
#pragma once
#include "base/alloc.h"
#include "base/journal.h"
#include "term/portable.h"

enum step_kind {
  STEP_HOLDS, // the value is a condition
  STEP_FAILS,
  STEP_INPUT,  // the number of its first byte
  STEP_CHOICE, // which way was taken where no input decides
  // Only in a script:
  STEP_PROBE, // what follows is only a trial
  STEP_HINT,  // an input byte's number, and in the low 8 bits its value in the model
};

enum { ROOT_DIGEST = 1 }; // of the lineage that has no step

struct lineage {
  uint32_t references, length;
  struct lineage *parent; // in a script, the next step
  uint32_t value;
  uint32_t discovery; // the path's, just before
  uint32_t paths;     // that have ended at or below it
  uint8_t kind;
  bool is_partial : 1; // the paths below it are not all of its inputs', or have losses
  bool is_passing : 1; // it is of a region or a probe, so it may end before its inputs have
  bool is_looked_up : 1, is_known : 1; // an earlier run has finished it
  uint64_t saved, digest;              // its offset in the journal, and its digest; or 0
};

// What the executor keeps about lineages.
struct lineages {
  struct term_notes saved, digests;
  VECTOR(struct lineage *) chain; // working space
  byte_vector contents;
  struct state *at_first_input;
};

struct exec;
struct state;

void lineages_free(struct lineages *lineages);
// It takes the reference to `parent` over.
struct lineage *lineage_new(struct exec *exec, struct lineage *parent, enum step_kind kind,
                            uint32_t value);
void lineage_add(struct exec *exec, struct state *state, enum step_kind kind, uint32_t value);
// Adds an input or a choice to the running state, with its script's value if it has one.
uint32_t lineage_take(struct exec *exec, enum step_kind kind, uint32_t usual);
void lineage_return(struct exec *exec, struct state *state, struct lineage *ancestor);
void lineage_release(struct exec *exec, struct lineage *step);
void lineage_spoil(struct lineage *step);
void lineage_mark(struct exec *exec, struct map *seen, const struct lineage *step);
term_t lineage_condition(struct exec *exec, const struct lineage *step);
// The conditions after `ancestor`, as one.
term_t lineage_since(struct exec *exec, const struct lineage *step, const struct lineage *ancestor);
struct lineage *lineage_common(struct lineage *a, struct lineage *b);
// It is the same in every run.
uint64_t lineage_digest(struct exec *exec, struct lineage *last);
void script_skip(struct exec *exec, struct state *state);
// Gains the script's conditions up to its next input or choice. False if the state has ended, or is
// pending.
bool script_follow(struct exec *exec);
