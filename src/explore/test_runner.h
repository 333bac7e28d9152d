// Runs stored tests on a program that may not be the one they were made for, and notes its faults.
//
// It never searches, and of the user's limits only that on memory applies to it. A program can have
// only one run or runner at a time.
#pragma once
#include "explore/explore.h"
#include "store/sources/source_cache.h"

struct test_runner;

struct test_verdict {
  bool has_exited;       // the program took the test's inputs, and ran to its end
  finding_set kinds_met; // on the way
};

// A test is given up if it takes long and `instructions` have been spent on others. The runner
// asks the observer only what is suppressed, and whether causes are told apart.
struct test_runner *test_runner_new(struct program *program, const struct explore_options *options,
                                    const struct explore_observer *observer, uint64_t instructions);
void test_runner_free(struct test_runner *runner); // NULL is ignored

// Whether its tests have taken clearly more than `instructions` in all.
bool test_runner_is_spent(const struct test_runner *runner);
// Tests are given up from that time of clock_seconds on.
void test_runner_stop_at(struct test_runner *runner, double due);
// Where it reads the program's lines.
struct source_cache *test_runner_sources(struct test_runner *runner);
struct test_verdict test_runner_run(struct test_runner *runner, const struct test_record *test);
// The findings so far, in order.
const struct listed_finding *test_runner_findings(const struct test_runner *runner, size_t *count);
// Those since the last call, in full and with their tests, for run_adopt_findings.
byte_vector test_runner_take_findings(struct test_runner *runner);

// Comes before run_explore. A run that has tests of its own already took them in an earlier
// session.
void run_adopt_findings(struct run *run, const byte_vector *findings, bool goes_on);
