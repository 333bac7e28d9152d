// Line and branch coverage, from the counts that `tine replay --gcov` left in a folder.
#pragma once
#include "base/error.h"
#include "base/vector.h"

#include <stdatomic.h>

// Gives percentages of the files whose paths end in one of `sources`, or with none of all but
// headers. A branch counts once it has been taken. It adds links to the folder.
bool gcov_measure(const char *folder, string_vector sources, const atomic_int *stop, double *lines,
                  double *branches, struct error *error);
