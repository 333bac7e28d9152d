// Replays tests on native builds of the program.
#include "command/signals.h"
#include "languages/llvm/llvm.h"
#include "replay/replayer.h"

// A program that --native names stands in for the run's own.
static void warn_of_changes(const struct replayer *replayer, struct terminal *messages) {
  static const char consequence[] = "so its predictions may not hold";
  const struct stored_run *run = replayer->subject.run;
  if (!run)
    return;
  if (!replayer->settings->native) {
    run_files_tell_place(run, messages);
    run_files_warn(run, DEPENDENCY_PROGRAM, consequence, messages);
  }
  for (enum dependency_role role = DEPENDENCY_LIBRARY; role <= DEPENDENCY_PROPERTY; role++)
    run_files_warn(run, role, consequence, messages);
}

enum exit_status llvm_replay(const struct settings *settings, const struct subject *subject,
                             struct terminal *messages, struct error *error) {
  const atomic_int *stop = signals_catch_stop(); // so that the scratch folder is removed
  struct replayer replayer;
  enum exit_status status = STATUS_BAD_INPUT;
  if (replayer_open(&replayer, settings, subject, stop, error)) {
    warn_of_changes(&replayer, messages);
    status = replayer_run(&replayer, error);
  }
  replayer_close(&replayer);
  if (!*stop)
    return status;
  fail(error, "the replay was interrupted");
  return STATUS_TINE_FAILED;
}
