// Tracks where unset bits come from, in a run that is made only for that.
//
// Each variable and allocation has a mark: an input of its own that no constraint reads. The mask
// of its unset bits is a term over that input, which is all ones under the model. So the rules that
// carry masks along carry the marks too, and other runs pay nothing.
#pragma once
#include "exec/cause.h"
#include "exec/executor.h"

struct unset_marks {
  const u32_vector *stack; // the use that is looked for, as exec_fault_stack gives it
  bool has_met_use;
  struct object_site origin; // of the bits that it used, if they have a mark

  VECTOR(struct object_site) sites; // by mark
  struct map numbers, facts;
};

// Marks the variables that are kept in registers. It comes before the program has an executor.
void unset_marks_start(struct unset_marks *marks, struct program *program);
void unset_marks_free(struct unset_marks *marks);

void unset_marks_add(struct exec *exec, struct object *object);
// For an object that has just been made, or has come into scope.
static inline void unset_marks_note(struct exec *exec, struct object *object) {
  if (UNLIKELY(exec->options.marks))
    unset_marks_add(exec, object);
}
// A value takes effect, and has unset bits if the condition holds.
void unset_marks_use(struct exec *exec, term_t is_unset);
