// What the parts of `tine replay` share: the run, its builds, and how a test becomes a job.
#pragma once
#include "command/subject.h"
#include "replay/builds/build.h"
#include "replay/native.h"
#include "replay/world.h"

struct replayer {
  const struct settings *settings;
  struct subject subject;
  struct world world;
  struct native native;
  struct sandbox sandbox;
  struct builder builder;
  bool rebuild_failed; // of the run's own linked program
};

// X(NAME, its name in --json, how a test is described, how a number of them are)
#define AGREEMENTS(X)                                                         \
  X(CONFIRMED, "confirmed", "confirmed", "confirmed")                         \
  X(AS_PREDICTED, "as-predicted", "as predicted", "as predicted")             \
  X(FITS, "no-prediction", "fits the harness", "without a prediction")        \
  X(UNPREDICTABLE, "unpredictable", "unpredictable", "unpredictable")         \
  X(UNCONFIRMABLE, "unconfirmable", "cannot be confirmed", "not confirmable") \
  X(CONTRADICTED, "contradicted", "CONTRADICTED", "contradicted")

enum agreement {
#define X(NAME, key, one, many) AGREEMENT_##NAME,
  AGREEMENTS(X)
#undef X
      AGREEMENT_COUNT
};

struct judgement {
  enum agreement agreement;
  byte_vector reason;
  struct process_result result; // the native run that it rests on
};

enum purpose {
  PURPOSE_COMPARE, // run to the end, whatever a sanitizer reports
  PURPOSE_FIT,     // run only until the inputs are taken
  PURPOSE_CONFIRM,
  PURPOSE_CONFIRM_KIND, // without lines in reports, which take most of the time
  PURPOSE_VARY_FIRST,   // each of these two is for BUILD_VARIED_STATUS
  PURPOSE_VARY_SECOND,
  PURPOSE_VALGRIND,
  PURPOSE_DEBUG,
};

// Opens a sandbox, and borrows the subject. Close the replayer in any case, and do not move it.
bool replayer_open(struct replayer *replayer, const struct settings *settings,
                   const struct subject *subject, const atomic_int *stop, struct error *error);
// Replays or debugs the subject's tests, and prints the results.
enum exit_status replayer_run(struct replayer *replayer, struct error *error);
void replayer_close(struct replayer *replayer);

// Whether one program, as it stands, must do for every build.
bool replayer_has_one_program(const struct replayer *replayer);
// Appends a job that runs the test on that build, or on a program that stands in for all builds.
bool replayer_add_job(struct replayer *replayer, const struct stored_test *test, struct build build,
                      enum purpose purpose, byte_vector *jobs, struct error *error);

// Why this native run of the test is allowed to differ from its prediction, or NULL. The caller
// frees it.
char *replayer_excuse(const struct replayer *replayer, const struct test_record *test,
                      const struct process_result *result);

// The rest of the line on standard error that starts with `beginning`, or NULL. The caller frees
// it.
char *result_message(const struct process_result *result, const char *beginning);
// "exited with status 3" and the like.
void result_describe(byte_vector *text, const struct process_result *result);

// Whether it has the test's status and output. If not, it says how it differs.
bool result_is_as_predicted(const struct test_record *test, const struct process_result *result,
                            byte_vector *reason);
// Judges a test that reaches no finding by `judgement->result`.
void compare_test(struct replayer *replayer, const struct stored_test *stored,
                  struct judgement *judgement);
// Runs a test on the builds that could show its finding, and fills in the whole judgement. `repeat`
// says that it is not the finding's own test, but another path to the same fault.
bool confirm_finding(struct replayer *replayer, const struct stored_test *test,
                     const struct finding_record *finding, bool repeat, struct judgement *judgement,
                     struct error *error);
// The same, where the program is not two versions or the test says which to run.
bool confirm_in_program(struct replayer *replayer, const struct stored_test *test,
                        const struct finding_record *finding, bool repeat,
                        struct judgement *judgement, struct error *error);
// Whether the test has a schedule, and no native run is asked for. If so, the next judges it.
bool is_for_engine(const struct replayer *replayer, const struct stored_test *test);
bool replay_in_engine(struct replayer *replayer, const char *path, const struct stored_test *test,
                      struct judgement *judgement, struct error *error);
// Hands the terminal to gdb until the user quits it.
bool debug_test(struct replayer *replayer, const struct stored_test *test, struct error *error);
