// Values of a byte that a question cannot tell apart. If it reads a byte only as `c % 6` or
// `table[c]`, one value for each result stands for all the others.
#pragma once
#include "solver/stages/tape.h"

// Keeps the first of each class among `values`, and returns how many that is. `own` lists the steps
// that read this byte and no other free one, in order; they have a tag that no other step has. Of
// those, `seen` lists the ones that are roots or that other steps use.
unsigned classes_thin(struct tape *tape, const u32_vector *own, const u32_vector *seen,
                      uint8_t *values, unsigned count);
