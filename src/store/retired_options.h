// Options of `tine run` that an earlier release had. Stored runs, plans and configurations may
// still hold them, and are read as if they did not.
#pragma once
#include "base/vector.h"

// Removes them and their values from the words before "--".
void retired_options_drop(string_vector *words);
