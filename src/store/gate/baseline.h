// The findings of an earlier run, so that a later run can tell which of its own are new.
//
// A finding is recognised by its kind, its file, its function, the text of its line without white
// space, and its cause. So lines can move, and checkouts can differ in where they are.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "store/gate/unmatched.h"
#include "store/sources/source_cache.h"

struct baseline_entry {
  uint64_t identity; // the same for copies of a line in one function
  bool is_claimed;
};

struct baseline_queue {
  u32_vector entries;
  size_t first; // those before it are claimed
};

// A zeroed baseline has no findings.
struct baseline {
  // What its run could not decide of an earlier baseline. Their entries follow its findings'.
  struct unmatched_findings undecided;
  struct stored_run *run;
  VECTOR(struct baseline_entry) entries; // they start with the run's findings, in order
  VECTOR(struct baseline_queue) queues;  // of the entries that have something in common
  struct map queue_numbers;
  struct map listed;      // the entries' kinds, places and causes in the earlier program
  struct map whole_lines; // those of the later program that are claimed, whatever the cause
  struct map functions;   // those that the earlier program could reach, if its run knew no causes
  struct source_cache sources;
  struct names names;
};

// A finding's kind, its file's base name, its function and `source`, the text of its line. The
// caller frees it.
char *baseline_fingerprint(const struct finding_record *finding, const char *source);

bool baseline_load(struct baseline *baseline, const char *run_folder, struct error *error);
// Adds a finding of the earlier program, unless the baseline has it.
void baseline_add(struct baseline *baseline, const struct run_setup *setup,
                  const struct finding_record *finding, const char *source);
// Whether the baseline has this finding of the run with that setup. Each of its own is matched only
// once, so a copy of a faulty line or call is new.
bool baseline_claim(struct baseline *baseline, const struct run_setup *setup,
                    const struct finding_record *finding);
// The file of one of its findings, from the run's directory if it is below that.
const char *baseline_file(struct baseline *baseline, const struct place *place);
void baseline_free(struct baseline *baseline);
