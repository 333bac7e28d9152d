// Tracks where unset bits come from, in a run that is made only for that.
//
// Each variable and allocation has a mark: an input of its own that no constraint reads. The mask
// of its unset bits is a term over that input, which is all ones under the model. So the rules that
// carry masks along carry the marks too, and other runs pay nothing.
#pragma once
#include "exec/checks/cause.h"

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
