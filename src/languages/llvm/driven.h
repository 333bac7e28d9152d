// What `tine run` does besides when it has a generated driver or stubs.
#pragma once
#include "command/command.h"
#include "report/driver/export.h"

// Zeroed, it has neither.
struct driven_run {
  struct driver driver;
  struct export export;
  char *newest_inputs;   // the newest test's, for a reader
  uint32_t first_test;   // of this session, if the run goes on from others; else 0
  char *exported;        // the file that it wrote, or NULL
  string_vector options; // those that would make the same driver again
  struct names names;
};

// Returns the driver for loading to fill in, or NULL if the options ask for none.
struct driver *driven_start(struct driven_run *run, const struct driver_options *options);
// Adds to the assumptions of a comparison what its symbolic arguments and files are.
void driven_assume_arguments(struct driven_run *run, string_vector arguments);
// The test has just been added to the folder.
void driven_add_test(struct driven_run *run, struct run_writer *writer, string_vector arguments,
                     uint32_t number, const struct test_record *test);
// Writes the exported tests, if there is a function.
bool driven_finish(struct driven_run *run, const struct run_writer *writer,
                   const struct run_setup *setup, struct error *error);
void driven_free(struct driven_run *run);
