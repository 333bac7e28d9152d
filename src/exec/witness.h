// A concrete run along a path: its inputs, and what it then prints and returns.
#pragma once
#include "exec/exec.h"
#include "ir/snapshot.h"

struct witness_input {
  const char *name, *layout;
  size_t first, count; // in the witness's bytes
};

// A zeroed witness is empty, and one can be filled again and again.
struct witness {
  VECTOR(struct witness_input) inputs;
  byte_vector bytes, output[2]; // the standard output, then the standard error
  byte_vector script;           // as in struct test_record
  u32_vector failed_allocations;
  u32_vector discoveries;   // the chains of them that it runs
  struct snapshot snapshot; // empty unless a generated driver has exited
  int exit_status;
  const char *unpredictable; // as in struct test_record
  bool untrue_example;       // the path went on with a value that these inputs do not give
};

// Takes the model of `path`, moved as far as the harness's preferences allow. Unless the state has
// exited, the output includes what is still in stdout's buffer.
void witness_fill(struct witness *witness, struct exec *exec, const struct state *state,
                  struct path *path);
// Only the inputs, as the model has them.
void witness_fill_inputs(struct witness *witness, struct exec *exec, const struct state *state,
                         const struct path *path);
// Appends each input's name and then its bytes.
void witness_put_inputs(const struct witness *witness, byte_vector *out);
void witness_free(struct witness *witness);

// The start (0) or the end (1) of what is waiting in stdout's buffer; null if nothing is.
struct value watched_pointer(struct exec *exec, const struct state *state, unsigned which);
