// Saves states in a journal, and rebuilds them from work items.
#pragma once
#include "base/journal.h"

struct exec;
struct state;

// Adds an ENTRY_OPEN for the state, and returns its offset. `note` is the caller's own.
uint64_t exec_save(struct exec *exec, const struct state *state, uint32_t note,
                   struct journal *journal);
// A state at the program's start that will keep to the inputs of a work item; NULL if that is
// damaged.
struct state *exec_rebuild(struct exec *exec, struct wire item, const string_vector *arguments,
                           uint32_t *note);
// Brings the journal up to date with the work that features hold outside the waiting states.
void exec_checkpoint(struct exec *exec, struct journal *journal);
// Whether the state is worth giving to another worker.
bool exec_may_move(struct exec *exec, const struct state *state);
// Shelves what features hold for a state that is being shelved, and returns how many items that
// makes.
uint64_t exec_shelve(struct exec *exec, const struct state *state, struct journal *journal);
// Rebuilt states need not run what comes before the first input again.
void portable_note_first_input(struct exec *exec);
