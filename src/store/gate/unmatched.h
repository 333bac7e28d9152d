// The findings of a run's baseline that the run does not have.
#pragma once
#include "store/reader.h"

struct unmatched_finding {
  struct stored_finding finding; // with only its kind, place, message, source and cause
  bool is_fixed;                 // if not, the run could not tell
};

struct unmatched_findings {
  VECTOR(struct unmatched_finding) list;
  byte_vector bytes; // what the list points into, once it has been read
};

void unmatched_put(const struct unmatched_findings *unmatched, byte_vector *out);
// The list must be freed even after a failure.
bool unmatched_read(const struct stored_run *run, struct unmatched_findings *unmatched,
                    struct error *error);
void unmatched_free(struct unmatched_findings *unmatched);
