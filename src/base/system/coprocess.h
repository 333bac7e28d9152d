// A child process to hold a conversation with, through its standard input and output. It is killed
// when Tine ends, however that happens. A zeroed one is not running.
#pragma once
#include "base/vector.h"

#include <stdbool.h>
#include <sys/types.h>

struct coprocess {
  pid_t child;
  int socket;
};

// `arguments` is the program, looked up on PATH, then its arguments, then NULL. A program that
// cannot be run shows as one that ends at once.
bool coprocess_start(struct coprocess *process, const char *const *arguments);
// As `fork` does, this returns in both processes. In the new one, `child` is 0 and `socket` leads
// to the parent.
bool coprocess_fork(struct coprocess *process);
// Kills it, and whatever it has started. It need not be running.
void coprocess_stop(struct coprocess *process);
void coprocess_close_input(const struct coprocess *process);

// Waits a moment for the process, then appends what it has printed to `reply` or, only if there is
// nothing, sends what it will take of `*unsent` bytes at `*text`. So what it printed earlier never
// passes for a reply to the text. False once it has closed its output.
bool coprocess_exchange(const struct coprocess *process, const uint8_t **text, size_t *unsent,
                        byte_vector *reply);
