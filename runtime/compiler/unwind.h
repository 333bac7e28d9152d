// What the front end tells the unwinder of a landing pad, and the calls that lead to it.
#pragma once
#include <stdint.h>

// A pad's clauses are a list of words. Any other word than these is a type, or null for all types.
enum clause_word {
  CLAUSE_FILTER = 1, // the types up to CLAUSE_FILTER_END are let through, and all others caught
  CLAUSE_FILTER_END,
  CLAUSE_TERMINATE, // it catches all types, but only to call std::terminate
  CLAUSES_END,
  CLAUSES_NO_PAD,
};

enum pad_flag { PAD_CLEANS_UP = 1, PAD_HAS_CLAUSES = 2 };

#define UNWIND_LAND "__unwind_land"
#define UNWIND_SELECTOR "__unwind_selector"
#define UNWIND_RESUME "_Unwind_Resume"
