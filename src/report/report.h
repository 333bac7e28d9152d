// What the page, the SARIF and the LCOV of a run are made from: its records, with one name for each
// source file however the compiler spelled it, and its coverage file by file.
#pragma once
#include "frontends/frontend.h"
#include "store/details.h"
#include "store/gate/unmatched.h"

struct covered_file {
  const char *path;                      // as report_path gives it
  uint64_t hash;                         // of its contents at the end of the run, or 0
  VECTOR(struct line_record) lines;      // in order, each once
  VECTOR(struct branch_record) branches; // the same; here `line` is the line in the file
};

struct report {
  const struct stored_run *run;
  const struct frontend *frontend;
  struct run_details details;
  finding_set kinds;   // that the run can have
  const char *version; // Tine's
  const char *root;    // the folder that files are named from, with no links in its path
  const char *folder;  // the run's, as it would be typed here; never a link such as tine-last
  VECTOR(struct covered_file) files;
  struct unmatched_findings unmatched;
  bool lists_fixed; // among the results in SARIF

  struct names names;
  struct map paths;        // by the addresses of a file's name and its directory's
  struct map file_numbers; // by the address of a path
};

// `root` is NULL for the folder that the run was started in. The report borrows the run, and must
// be freed even after a failure.
bool report_open(struct report *report, const struct stored_run *run,
                 const struct frontend *frontend, const char *root, const char *version,
                 struct error *error);
void report_free(struct report *report);

// The absolute path of a file that the run's records name. It belongs to the report.
const char *report_path(struct report *report, const char *file, const char *directory);
// Such a path from the root, if it is below that; otherwise all of it.
const char *report_short_path(const struct report *report, const char *path);
// Such a path's index in `files` plus 1, or 0.
uint32_t report_file_number(const struct report *report, const char *path);

// Of the file as it is now, or 0.
uint64_t covered_file_hash(const struct covered_file *file);

// For the caller to free. NULL if the front end cannot replay.
char *report_replay_command(const struct report *report, uint32_t test);
// As in summary.json. A run that has not finished is never "safe".
const char *report_verdict(const struct report *report);
