// Two versions of a program on one path. The guest's driver does the work, with these builtins;
// runtime/diff/calls.h says what each one does. All that they keep is in the path's memory and
// log, so forks, merging and checkpoints need to know nothing of them.
#pragma once
#include "diff/calls.h"
#include "features/table.h"

// The entry in a path's log that starts a stage, whose number it has. With the count 1, it says
// instead that the new version has had the input that starts at that byte.
enum { LOGGED_DIFF = LOGGED_BY_FEATURE + FEATURE_diff };

static inline bool is_stage(const struct log_entry *entry) {
  return entry->kind == LOGGED_DIFF && !entry->count;
}

// objects.c

bool builtin_next_object(struct exec *exec);
bool builtin_clone(struct exec *exec);
bool builtin_exchange(struct exec *exec);
bool builtin_locate(struct exec *exec);
bool builtin_content(struct exec *exec);
bool builtin_alike(struct exec *exec);
bool builtin_are_twins(struct exec *exec);

// A place in a living object, to which the running builtin's argument points.
struct object_place {
  const struct object *object;
  uint64_t offset;
};
struct object_place argument_place(struct exec *exec, uint32_t index);

// outputs.c

bool builtin_outputs_differ(struct exec *exec);
// Appends what a version wrote to a stream, under the witness.
void output_of_version(struct exec *exec, struct fault *fault, enum version version,
                       uint32_t stream, byte_vector *bytes);

// numbers.c

bool builtin_differs(struct exec *exec);
// The number that an argument of the running builtin points to, by its arguments 3 and 4.
struct value argument_number(struct exec *exec, uint32_t index);
term_t float_is_finite(struct terms *terms, term_t number);

// exact.c

// Whether the path has inputs that exact arithmetic would take along it and, unless `old` is
// TERM_NONE, on which two floats differ both as they are and as exact results. If so, the path is
// bound to them. The state may end.
bool exact_finds_inputs(struct exec *exec, term_t old, term_t new);

// finding.c

bool builtin_report_difference(struct exec *exec);
