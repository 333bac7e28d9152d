// A finding's call stack, as short as it can be without losing what a person looks for.
#pragma once
#include "store/records.h"

struct folded_frame {
  const struct stack_entry *entry;
  size_t times; // more than 1 for a function that calls itself from one line
};

struct folded_stack {
  VECTOR(struct folded_frame) frames; // innermost first; the caller frees them
  size_t left_out;                    // the frames beyond those
};

// Of a stretch in the runtime only the function that the user called is kept, and of what called
// main, nothing.
struct folded_stack stack_fold(const struct finding_record *finding, size_t max_frames);
