// The system of integer constraints for a whole query.
#pragma once
#include "solver/integer/translate.h"

// The bit that stands for a condition of the query. The last ones share one.
static inline uint64_t reason_of_condition(size_t position) {
  return (uint64_t)1 << min_u64(position, CALLER_REASONS - 1);
}

// Builds the system for the solver's query and the domains of its bytes.
void translate_query(struct translation *it, uint64_t most_work);
void translation_free(struct translation *it);
