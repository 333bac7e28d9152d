// Pointers that get their value when they are first used; runtime/driver/promises.h has the rules.
//
// A promise is an unset value whose origin is the guest's record of it, so the interpreter copies
// it as it does anything, and leaves its uses to `step`. An object that may hold one gets no
// window.
//
// A function here that returns false has not ended the state: it has set the next instruction.
#pragma once
#include "exec/executor.h"
#include "ir/snapshot.h"

// The record that a value is a promise for, or NULL.
static inline const struct object *promise_record(const struct memory *memory, struct value value) {
  const struct object *record = value_has_unset(value) && origin_names_object(value_origin(value))
                                    ? memory_find(memory, value_origin(value))
                                    : NULL;
  return record && record->is_promise ? record : NULL;
}

// Gives a value to each promise that the running instruction computes with.
bool promises_keep_operands(struct exec *exec);
// The same for its arguments, which go where promises cannot.
bool promises_keep_arguments(struct exec *exec);
// The same for each one in memory that a load or a store would take only a part of.
bool promises_keep_cut(struct exec *exec, const struct access *access, uint32_t count);
// The same for each one in a block that the running builtin does more with than copy or overwrite.
bool promises_keep_block(struct exec *exec, const struct block *block);
// The object is about to get a promise. Returns it, made writable.
struct object *promises_admit(struct exec *exec, const struct object *object);
// Counts the instructions of a turn against the limits of the state and its forks.
void promises_count_steps(struct exec *exec, uint64_t steps);

bool builtin_promise(struct exec *exec);
bool builtin_resume(struct exec *exec);
bool builtin_note_depth(struct exec *exec);
bool builtin_limit_steps(struct exec *exec);
bool builtin_watch_objects(struct exec *exec);

// snapshot.c

// Appends the watched objects to an empty snapshot, under the model of `path`.
void snapshot_take(struct snapshot *snapshot, struct exec *exec, const struct state *state,
                   const struct path *path);
