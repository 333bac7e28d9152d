// Runs another program and waits for it. No shell is involved, so arguments need no quoting.
#pragma once
#include "base/error.h"
#include "base/vector.h"

#include <stdatomic.h>

// Descriptors to use as a child's standard input and output. The last two are closed for the
// caller.
struct process_streams {
  int input, output;
  int output_reader; // what is read from this is captured as the output; may be -1
};

struct process_options {
  const char *const *arguments;   // the program, looked up on PATH, then its arguments, then NULL
  const char *const *environment; // NAME=value entries that add to or replace ours; may be NULL
  const char *program;            // what to run, if it is not the first argument
  bool clean_environment;         // it gets `environment` alone
  const char *directory;          // NULL for ours
  const char *input;              // a file for standard input; NULL for /dev/null
  bool share_input;               // it reads our own standard input instead
  const struct process_streams *streams; // NULL, or what overrides the two above and the next
  bool capture_output, capture_errors;   // a stream that is not captured is shared with us
  size_t max_captured;                   // a stream is closed after so many bytes; 0 for no limit
  double max_seconds;                    // it is killed after this long; 0 for no limit
  const atomic_int *stop;                // it is killed once this is not 0; may be NULL
  bool own_group; // it leads a new process group, all of which is killed when it ends
  // Called whenever it has been silent for a twentieth of a second; may be NULL.
  void (*on_idle)(void *context);
  void *context;
};

struct process_result {
  int exit_status; // -1 if a signal ended it
  int signal;      // 0 if it exited
  bool timed_out;  // it was killed for `max_seconds` or `stop`
  // What was captured. Each is followed by a NUL that is not counted, even when empty.
  byte_vector output, errors;
};

// False only if the program could not be started; `result` then needs no freeing.
bool process_run(const struct process_options *options, struct process_result *result,
                 struct error *error);
void process_result_free(struct process_result *result);
