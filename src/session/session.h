// The parts of one run's command, which run.c takes through their steps. A front end's operations
// are given the session, and may use any of it.
#pragma once
#include "compat/test_comp/property.h"
#include "explore/test_runner.h"
#include "frontends/frontend.h"
#include "ir/growth.h"
#include "session/corpus.h"
#include "session/run.h"
#include "session/run_files.h"
#include "session/surroundings.h"
#include "store/gate/baseline.h"
#include "store/gate/program_copy.h"
#include "store/gate/suppressions.h"
#include "store/gate/unmatched.h"

// A program that is loaded from a stored copy, to run tests on while the search has the real one.
struct loaded_copy {
  struct terms *terms;
  struct program *program;
  struct test_runner *runner; // NULL unless it has loaded
};

// The baseline's program, which is loaded at the first finding that the baseline lacks.
struct old_program {
  bool was_tried;
  struct program_copy copy;
  struct explore_observer observer;
  struct loaded_copy loaded;
};

struct session {
  struct settings *settings; // the session's own copy
  const struct frontend *frontend;
  void *own;                         // the front end's memory
  const struct run_watcher *watcher; // NULL for `tine run` itself
  struct resumption *resumption;     // NULL for a run that starts and ends by itself
  struct stored_run *reused;
  struct program_digests digests;
  bool is_surveyed;
  struct terminal *terminal;
  const atomic_int *stop;
  struct suppressions suppressions;
  struct baseline baseline;
  struct old_program old;
  VECTOR(struct test_verdict) verdicts; // of the test of each of the baseline's findings
  size_t first_deferred;                // of those tests; it and the rest wait for the search's end
  struct unmatched_findings unmatched;
  struct source_cache sources;
  byte_vector copy; // of the program; kept only while there is a baseline
  struct surroundings surroundings;
  string_vector libraries; // the absolute paths of --native-lib
  struct property property;
  struct corpus corpus;
  struct ktest followed;
  struct terms *terms;
  struct program *program;
  struct run_setup setup;
  struct names names;
  string_vector included; // the files that the program was made from; it borrows their paths
  struct run_writer *writer;
  struct explore_options options;
  struct explore_observer observer;
  struct run *run;
  bool keeps_no_checkpoint; // a front end may set this in `open`
  bool is_searching;        // it has taken in the work of earlier sessions
  uint32_t first_test;      // of this session, if the run goes on from others; else 0
  // A front end may set these as it exports.
  const char *newest_inputs; // the newest test's inputs, as lines for a reader
  const char *exported;      // a line that says what it wrote
  uint64_t new_findings, known_findings;
  double progress_printed_at;
};

// run.c

// Takes a session through all its steps. The caller sets `settings`, `frontend` and `terminal`, and
// may set `watcher`, `resumption` and `own`.
enum exit_status session_run(struct session *session, struct error *error);
// From now on --max-time can stop the run.
void session_start_timer(const struct session *session);

// baseline.c

// Puts a copy of the program in the folder, for the runs that take this one as their baseline.
void session_keep_program(struct session *session);
// Returns what the baseline's tests find, for run_adopt_findings, and starts the timer.
byte_vector session_rerun_baseline(struct session *session);
// The same for the tests that were put off, if the search has not met their findings.
byte_vector session_rerun_rest(void *context);
// Whether the baseline has the finding, or its program fails on the test in the same way.
bool session_is_known(void *context, const struct finding_record *finding,
                      const struct test_record *test);
// Fills in `unmatched`, and stores it.
void session_list_unmatched(struct session *session, const struct run_result *result);
void session_free_baseline(struct session *session);

// focus.c

bool session_focus(struct session *session, struct error *error);

// frontend.c

// The front end of the run that is resumed, or else the one for the inputs.
const struct frontend *session_choose_frontend(const struct session *session, struct error *error);
// Refuses what the options ask of other front ends, and then opens this one.
bool session_open_frontend(struct session *session, struct error *error);

// checks.c

bool session_check_settings(const struct settings *settings, struct error *error);

// folder.c

// NULL, or the run that this goes on from.
const struct stored_run *session_earlier_run(const struct session *session);
// How the project has moved since the run that this goes on from.
struct folder_move session_move(const struct session *session);
// Refuses to go on from a run whose files have changed, other than those of its program.
bool session_check_files(const struct session *session, struct error *error);
// Prints what --reuse took from the earlier run, if it was given.
void session_tell_reuse(const struct session *session, const struct run_result *result);
// Digests the program, and refuses it if the run that this goes on from had another.
bool session_check_unchanged(struct session *session, struct error *error);
// Fills in `setup`, and makes or reopens the run folder.
bool session_create_folder(struct session *session, struct error *error);

// report.c

struct explore_observer session_observer(struct session *session);
// Prints and frees the text.
void session_warning(const struct session *session, char *text);
// Does what needs the whole program, once.
void session_survey(void *context);
// The whole program, from before any passes.
const struct program *session_source_program(const struct session *session);
// Of what would make the verdict mislead.
void session_warn(const struct session *session);
// Says how to go on, if the run can.
void session_tell_resuming(const struct session *session, const struct run_result *result);
enum exit_status session_conclude(const struct session *session, const struct run_result *result,
                                  struct error *error);
