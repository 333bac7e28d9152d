// The native runs of one test, each made once, and the search for a finding's evidence among them.
#pragma once
#include "replay/evidence.h"
#include "replay/replayer.h"

// Start with the first two or three fields set.
struct attempt {
  struct replayer *replayer;
  const struct stored_test *test;
  bool kind_only;                       // reports are not asked for their lines
  result_vector results;                // in the order that they were run
  size_t result_number[BUILD_COUNT][2]; // from 1; 0 for a build that has not been run
};

// Whether there can be a build that gives this evidence.
bool evidence_is_available(const struct replayer *replayer, const struct evidence *evidence);

// Sets `*shown` to the run that shows the finding, and appends to `reason` what in it does; or sets
// it to NULL. The run is the attempt's, and lasts until the next search. A place with no line
// matches any.
bool attempt_search(struct attempt *attempt, const struct finding_record *finding,
                    struct process_result **shown, byte_vector *reason, struct error *error);
// Whether a build that probes calls into libc, which is slow, ran out of time.
bool attempt_probes_timed_out(const struct attempt *attempt);
void attempt_free(struct attempt *attempt);
