// tine diff: a run of two versions as one program. It is `tine run --diff`, so that it can be
// resumed and divided like any other.
#include "session/run.h"

enum exit_status command_diff(const struct settings *settings, struct terminal *messages,
                              struct error *error) {
  struct settings both = *settings;
  both.driver.compares = true;
  both.given = (string_vector){0};
  VECTOR_PUSH(both.given, "--diff");
  VECTOR_EACH (word, settings->given)
    VECTOR_PUSH(both.given, *word);
  enum exit_status status = run_session(&both, NULL, NULL, messages, error);
  VECTOR_FREE(both.given);
  return status;
}
