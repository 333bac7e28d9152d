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

struct lineage {
  uint32_t references, length;
  struct lineage *parent; // in a script, the next step
  uint32_t value;
  uint32_t discovery; // the path's, just before
  uint32_t paths;     // that have ended at or below it
  uint8_t kind;
  bool is_partial;        // the paths below it are not all of its inputs', or have losses
  bool is_passing;        // it is of a region or a probe, so it may end before its inputs have
  bool is_known;          // with `digest`: an earlier run has finished it
  uint64_t saved, digest; // its offset in the journal, and its digest; or 0
};

// What the executor keeps about lineages.
struct lineages {
  struct term_notes saved, digests;
  VECTOR(struct lineage *) chain; // working space
  byte_vector contents;
  struct state *at_first_input;

  byte_vector finished; // pairs of a digest and a count of paths
  uint32_t finished_count;
  struct map known;     // the same, of an earlier run, with each count plus 1
  bool *reaches_change; // for each instruction, without returning; NULL unless a run is reused
};

struct exec;
struct state;

// portable.c

// Adds an ENTRY_OPEN for the state, and returns its offset. `note` is the caller's own.
uint64_t exec_save(struct exec *exec, const struct state *state, uint32_t note,
                   struct journal *journal);
// A state at the program's start that will keep to the inputs of a work item; NULL if that is
// damaged.
struct state *exec_rebuild(struct exec *exec, struct wire item, const string_vector *arguments,
                           uint32_t *note);

// threads/backtrack_points.c

// Brings the journal up to date with the schedules that waiting states may yet call for.
void exec_save_schedules(struct exec *exec, struct journal *journal);
// Shelves those of a state that is being shelved, and returns how many items that makes.
uint64_t exec_shelve_schedules(struct exec *exec, const struct state *state,
                               struct journal *journal);

// finished.c

void exec_count_paths(const struct state *state, uint32_t paths);
// The subtrees that have finished since the caller last emptied this.
byte_vector *exec_finished(struct exec *exec);
void finished_put_root(byte_vector *finished, uint64_t paths);
bool exec_learn_finished(struct exec *exec, struct wire finished);
// From now on, what was learnt is skipped wherever it cannot run a function that is `changed`, or
// an instruction that is `suspect`. It takes the second array over.
void exec_skip_finished(struct exec *exec, const bool *changed, bool *suspect,
                        const bool *is_address_taken);
