// tine replay: has the front end that made some tests run them outside the engine.
#include "command/subject.h"
#include "frontends/table.h"

enum exit_status command_replay(const struct settings *settings, struct terminal *messages,
                                struct error *error) {
  struct subject subject;
  enum exit_status status = STATUS_BAD_INPUT;
  if (subject_open(settings, &subject, error)) {
    const struct frontend *frontend = subject.frontend;
    if (frontend->replay)
      status = frontend->replay(settings, &subject, messages, error);
    else if (frontend->without_replay)
      fail(error, "%s", frontend->without_replay);
    else
      fail(error, "the front end '%s' cannot replay tests", frontend->name);
  }
  subject_close(&subject);
  return status;
}
