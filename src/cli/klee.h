// What `tine resume` needs of `tine klee`.
#pragma once
#include "session/run.h"

// Goes on with a run of `tine klee`, from the folder where that was started.
enum exit_status klee_resume(const struct settings *typed, struct resumption *resumption,
                             struct terminal *messages, struct error *error);
