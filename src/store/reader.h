// Reads a run folder, which may be finished, still being written, or left by a killed run. If its
// project has moved, every path is given as it is now.
#pragma once
#include "base/error.h"
#include "store/files/ktest.h"
#include "store/records.h"

struct stored_finding {
  struct finding_record record;
  const char *source; // the text of its line at the time of the run; "" if that was unknown
  bool known;         // the run's baseline had it too
  uint32_t folded;    // how many other causes are folded under it
  size_t own_notes;   // the rest are about those
};

struct folded_cause {
  struct stored_finding finding; // with only its kind, place, cause and source
  uint32_t under;
};

// Everything but the tests and what store/details.h reads. No string in a place is NULL.
struct stored_run {
  const char *path;
  struct run_setup setup;
  VECTOR(struct stored_finding) findings;
  VECTOR(struct folded_cause) folded;
  uint32_t test_count;
  bool finished; // if not, `result` has only the counts of tests and findings
  struct run_result result;
  // NULL, or a file near the user that differs, so that a project further away was taken.
  const char *passed_over;
  struct run_storage *storage;
};

struct stored_test {
  struct test_record record;
  struct ktest ktest;
  u32_vector failed_allocations;
  byte_vector standard_output, standard_error, facts;
};

bool is_run_folder(const char *path);
struct stored_run *stored_run_open(const char *path, struct error *error);
void stored_run_free(struct stored_run *run); // NULL is ignored

// Whether another revision of the engine did its search. Its tests and findings still hold.
static inline bool stored_run_is_outdated(const struct stored_run *run) {
  return run->setup.revision != ENGINE_REVISION;
}

// For a place in what the run has kept, which may be from before its project moved. With no run,
// it does nothing.
void stored_run_relocate(const struct stored_run *run, struct place *place);

// Replaces `bytes` with all that the run has kept under that name.
bool stored_run_kept(const struct stored_run *run, enum kept kept, byte_vector *bytes,
                     struct error *error);

// If `path` is a test in a run folder, that folder, for the caller to free; otherwise NULL.
char *stored_test_folder(const char *path, uint32_t *number);
// Both leave a test that must be freed even after a failure. The second is for a file that no run
// knows: it gives a partial test, which predicts nothing.
bool stored_test_read(const struct stored_run *run, uint32_t number, struct stored_test *test,
                      struct error *error);
bool stored_test_read_bare(const char *path, struct stored_test *test, struct error *error);
void stored_test_free(struct stored_test *test);
