// The parts of one run's command, which run.c takes through their steps.
#pragma once
#include "cli/corpus.h"
#include "cli/driven.h"
#include "cli/native_libraries.h"
#include "cli/run.h"
#include "cli/run_files.h"
#include "cli/surroundings.h"
#include "cli/test_comp/property.h"
#include "cli/test_comp/suite.h"
#include "front/front.h"
#include "store/baseline.h"
#include "store/suppressions.h"

struct session {
  const struct settings *settings;
  const struct run_watcher *watcher; // NULL for `tine run` itself
  struct sequel *sequel;             // NULL for a run that starts and ends by itself
  struct stored_run *reused;
  struct program_digests digests;
  struct terminal *terminal;
  const atomic_int *stop;
  struct suppressions suppressions;
  struct baseline baseline;
  struct surroundings surroundings;
  struct library_host libraries;
  struct pipeline pipeline;
  struct property property;
  struct suite suite;
  struct corpus corpus;
  struct ktest followed;
  struct driven_run driven;
  struct terms *terms;
  struct program *program;
  bool has_idle_main; // its fuzz target is explored instead
  struct run_setup setup;
  struct names names;
  struct words included; // the files that the program was made from
  struct run_writer *writer;
  struct explore_options options;
  struct explore_observer observer;
  struct run *run;
  uint64_t new_findings, known_findings;
  double progress_printed_at;
};

// session_checks.c

bool session_check_settings(const struct settings *settings, struct error *error);

// session_folder.c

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

// session_report.c

struct explore_observer session_observer(struct session *session);
// Of what would make the verdict mislead.
void session_warn(const struct session *session);
enum exit_status session_conclude(const struct session *session, const struct run_result *result,
                                  struct error *error);
