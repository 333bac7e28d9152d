// What signals do to Tine.
#pragma once
#include "base/vector.h"

#include <stdatomic.h>
#include <stdbool.h>

// A crash of Tine ends it with a message and status 3. A closed pipe or a limit on the size of
// files makes a write fail, instead of ending the process.
void signals_catch_failures(void);
// Until the next call, a crash is blamed on those of the inputs that Tine does not compile itself,
// if there are any, and ends it with status 2.
void signals_suspect(string_vector inputs);
// The same inputs are being read once more, or that is over.
void signals_suspect_again(bool is_reading);

// From now on Ctrl-C, SIGTERM and a hang-up set the flag that is returned to STOP_INTERRUPTED.
const atomic_int *signals_catch_stop(void);
// Sets that flag to STOP_OUT_OF_TIME after so long, or at once if `seconds` is not positive.
void signals_stop_after(double seconds);
