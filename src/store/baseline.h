// The findings of an earlier run, so that a later run can tell which of its own are new.
//
// A finding is recognised by its kind, its file, its function, the text of its line without white
// space, and its cause. So lines can move, and checkouts can differ in where they are.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "store/records.h"

// A file's absolute path, and its paths from the run's directory and from its inputs' folder.
enum { FILE_SPELLINGS = 3 };

// Its strings are interned.
struct baseline_entry {
  const char *fingerprint, *paths[FILE_SPELLINGS];
  const char *cause; // NULL if it stands for every cause on its line
  uint32_t line;     // once it is claimed, that of the finding which has claimed it
  bool is_claimed;
};

// A zeroed baseline has no findings.
struct baseline {
  struct names names;
  VECTOR(struct baseline_entry) entries;
};

// A finding's kind, its file's base name, its function and `source`, the text of its line. The
// caller frees it.
char *baseline_fingerprint(const struct finding_record *finding, const char *source);

bool baseline_load(struct baseline *baseline, const char *run_folder, struct error *error);
// Whether the baseline has this finding of the run with that setup. Each of its own is matched only
// once, so a copy of a faulty line or call is new.
bool baseline_claim(struct baseline *baseline, const struct run_setup *setup,
                    const struct finding_record *finding);
void baseline_free(struct baseline *baseline);
