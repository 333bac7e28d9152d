// The findings of an earlier run, so that a later run can tell which of its own are new.
//
// A finding is recognised by its kind, its file's base name, its function and the text of its line
// without white space, so that lines can move and checkouts can differ in where they are.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "store/records.h"

// A zeroed baseline has no findings.
struct baseline {
  struct names fingerprints;
  struct map unclaimed; // how many findings with each fingerprint have not been matched yet
};

// What a finding is recognised by, given the text of its line. The caller frees it.
char *baseline_fingerprint(const struct finding_record *finding, const char *source);

bool baseline_load(struct baseline *baseline, const char *run_folder, struct error *error);
// Whether the baseline has this finding. Each of its findings is matched only once, so a copy of a
// faulty line is new.
bool baseline_claim(struct baseline *baseline, const struct finding_record *finding);
void baseline_free(struct baseline *baseline);
