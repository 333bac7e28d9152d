// tine run: loads a program and explores it.
#include "session/run.h"

enum exit_status command_run(const struct settings *settings, struct terminal *messages,
                             struct error *error) {
  return run_session(settings, NULL, NULL, messages, error);
}
