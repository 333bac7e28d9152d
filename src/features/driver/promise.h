// Pointers that get their value when they are first used; runtime/driver/promises.h has the rules.
//
// A promise is an unset value whose origin is the guest's record of it, so the interpreter copies
// it as it does anything, and leaves its uses to `step`. An object that may hold one is guarded.
//
// A function here that returns false has not ended the state: it has set the next instruction.
#pragma once
#include "features/table.h"
#include "ir/snapshot.h"

struct driver_calls {
  const struct function *keeper; // of promises; NULL until one is made
  uint64_t watched_objects;      // the origin of what __tine_watch_objects was given
  uint64_t turn_start;           // the count of instructions then, if the turn's are limited
  bool limits_turn;
};

static inline struct driver_calls *driver_calls_of(const struct exec *exec) {
  return feature_own(exec, FEATURE_driver);
}

static inline const struct function *keeper_of(const struct exec *exec) {
  return driver_calls_of(exec)->keeper;
}

// A state's part: it is lost as a cycle when this is 1. 0 is no limit.
static inline uint32_t *steps_left(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_driver);
}

static inline bool driver_limits_steps(const struct exec *exec, const struct state *state) {
  return *steps_left(exec, state);
}

static inline bool object_is_promise(const struct object *object) {
  return object_has_mark(object, FEATURE_driver);
}

// The record that a value is a promise for, or NULL.
static inline const struct object *promise_record(const struct memory *memory, struct value value) {
  const struct object *record = value_has_unset(value) && origin_names_object(value_origin(value))
                                    ? memory_find(memory, value_origin(value))
                                    : NULL;
  return record && object_is_promise(record) ? record : NULL;
}

// Gives a value to each promise that the running instruction computes with.
bool promises_keep_operands(struct exec *exec);
// The same for each one in memory that a load or a store would take only a part of.
bool promises_keep_cut(struct exec *exec, const struct access *access, uint32_t count);
// The same for each one in a block that the running builtin does more with than copy or overwrite.
bool promises_keep_block(struct exec *exec, const struct block *block);

// snapshot.c

// Appends the watched objects to an empty snapshot, under the model of `path`.
void snapshot_take(struct snapshot *snapshot, struct exec *exec, const struct state *state,
                   const struct path *path);
