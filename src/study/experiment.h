// One measurement of a program: a child `tine run`, and for coverage a child `tine replay`.
#pragma once
#include "command/command.h"
#include "report/study/grid.h"

// A program to measure. Its vectors are its own, and their texts are borrowed.
struct target {
  string_vector words;     // inputs and options, for `tine run`
  string_vector arguments; // the program's
  const char *native;      // a build with --coverage, or NULL
  string_vector sources;   // those of `native` that count; none for all but headers
};

// Takes all from the settings of a `tine run` or `tine tune`.
struct target target_of(const struct settings *settings);
void target_free(struct target *target);

// What experiments share. They do not change it, so each may run in a process of its own.
struct laboratory {
  char *tine, *scratch;
  const atomic_int *stop;
  bool no_sandbox;
  double test_seconds; // the limit for each replayed test
  struct names names;
};

// It must be closed even after a failure.
bool laboratory_open(struct laboratory *laboratory, const struct settings *settings,
                     struct error *error);
void laboratory_close(struct laboratory *laboratory);

// Whether a build for coverage can be made of these inputs.
bool inputs_are_sources(string_vector inputs);
// Makes it from the inputs and compiler flags. The path lasts as long as the laboratory.
const char *laboratory_build_native(struct laboratory *laboratory, const struct settings *settings,
                                    struct error *error);

struct experiment {
  const struct target *target;
  string_vector options; // more for `tine run`
  double seconds;
  uint64_t seed;
  bool replays; // it measures coverage
};

// The arguments of its `tine run` but for the folder, as a shell would take them. The caller frees
// the text.
char *experiment_describe(const struct experiment *experiment);
// Both give a pending measurement if the laboratory has been stopped, which is no fault of an
// experiment.
struct measurement measurement_of_failure(const struct laboratory *laboratory,
                                          const struct error *cause);
struct measurement experiment_run(const struct laboratory *laboratory,
                                  const struct experiment *experiment);
