// How a test starts its program: the --sym-* options among its arguments, expanded with its first
// inputs. docs/reference/linux.md lists the options and the inputs that each takes.
#pragma once
#include "base/error.h"
#include "base/names.h"
#include "store/records.h"

// A symbolic file or stream.
struct test_file {
  char name[2];          // "A", "B" and so on; "" for a stream
  struct bytes contents; // `at` is NULL for a stream that is not symbolic
  uint32_t mode;         // as in st_mode, where a type or permissions of 0 stand for a default
  int64_t accessed, modified;
  uint64_t links;
};

struct invocation {
  string_vector arguments;        // the program's argv, its name first
  string_vector variables;        // NAME=VALUE, for each --sym-env
  VECTOR(struct test_file) files; // A, B and so on
  struct test_file input, output;
  VECTOR(struct input_record) harness_inputs; // what is left for the program to ask for
  VECTOR(struct input_record) other_inputs;   // those, and what peers send and which calls fail
  VECTOR(struct input_record) machine_inputs; // of those, random bytes and the count of processors
  struct names names;
};

// The invocation borrows from the test, and must be freed even after a failure. It fails if an
// option is malformed, or if an input is missing or has the wrong size.
bool invocation_read(string_vector arguments, const struct test_record *test,
                     struct invocation *invocation, struct error *error);
void invocation_free(struct invocation *invocation);

// Fails if `tine run` cannot honour the options among the words that follow a program's name.
bool invocation_check(string_vector words, bool *has_options, struct error *error);
// Whether any of a program's arguments is one of those options.
bool invocation_has_options(string_vector arguments);
// Whether the word looks like one of those options, but is none.
bool invocation_resembles_option(const char *word);
