// The commands, and what the command line can ask of them.
#pragma once
#include "base/names.h"
#include "command/lc3_settings.h"
#include "explore/explore.h"
#include "frontends/llvm/driver/driver.h"
#include "report/terminal.h"

// X(NAME, name, word, operands, summary)
#define COMMANDS(X)                                                                               \
  X(RUN, run, "run", "INPUT... [OPTIONS] [-- ARGS]",                                              \
    "Explore a program: C, C++, Rust, bitcode, a file built by tine cc, or "                      \
    "compile_commands.json.")                                                                     \
  X(RESUME, resume, "resume", "RUN [OPTIONS]",                                                    \
    "Go on with a run that was stopped or killed, or run a shard.")                               \
  X(SPLIT, split, "split", "INPUT... --shards N [OPTIONS] [OPTIONS OF RUN] [-- ARGS]",            \
    "Divide a run into shards that need no communication.")                                       \
  X(MERGE, merge, "merge", "SPLIT [SHARD...] [OPTIONS]",                                          \
    "Join a split's shards in a new run folder.")                                                 \
  X(DIFF, diff, "diff", "OLD NEW [INPUT...] [OPTIONS] [-- ARGS]",                                 \
    "Find an input on which two versions differ, or prove that there is none.")                   \
  X(LC3, lc3, "lc3", "STUDENT.asm|FOLDER [--gold GOLD.asm] [INPUT.asm...] [OPTIONS]",             \
    "Give feedback on LC-3 assembly, or grade a folder of it.")                                   \
  X(CC, cc, "cc", "ARGS", "Compile and link as clang does, keeping the bitcode for tine run.")    \
  X(CXX, cxx, "c++", "ARGS", "The same, as clang++ does.")                                        \
  X(KLEE, klee, "klee", "[FLAGS] BITCODE [ARGS]",                                                 \
    "Run with KLEE's command line and output folder.")                                            \
  X(SHOW, show, "show", "RUN|TEST [OPTIONS]",                                                     \
    "Print a run's findings, or a test's inputs and output.")                                     \
  X(EXTRACT, extract, "extract", "RUN|TEST [OPTIONS]",                                            \
    "Write the inputs of tests as plain files.")                                                  \
  X(REPLAY, replay, "replay", "RUN|TEST [OPTIONS]",                                               \
    "Run tests natively, and compare with the predictions.")                                      \
  X(PROFILE, profile, "profile", "RUN [OPTIONS]",                                                 \
    "Rank the functions and lines that made a run slow.")                                         \
  X(REPORT, report, "report", "RUN [OPTIONS]", "Write a run's web page, its SARIF and its LCOV.") \
  X(INVARIANTS, invariants, "invariants", "INPUT... --function F [OPTIONS]",                      \
    "Find a function's preconditions, postconditions and loop invariants.")                       \
  X(STUDY, study, "study", "PLAN [OPTIONS]",                                                      \
    "Measure a grid of programs, pipelines, solvers and searchers.")                              \
  X(TUNE, tune, "tune", "INPUT... [OPTIONS] [OPTIONS OF RUN] [-- ARGS]",                          \
    "Find the pipeline, searchers and solver settings that suit a program.")

enum command {
#define X(NAME, name, word, operands, summary) COMMAND_##NAME,
  COMMANDS(X)
#undef X
      COMMAND_COUNT
};

extern const struct command_text {
  const char *name, *operands, *summary;
} command_texts[COMMAND_COUNT];

enum exit_status {
  STATUS_CLEAN,
  STATUS_FINDINGS, // or a replay that contradicts its prediction, a failed compile or a failed cell
  STATUS_BAD_INPUT,
  STATUS_TINE_FAILED,
  STATUS_UNKNOWN, // no new finding, but too little was explored
};

enum preset { PRESET_DEFAULT, PRESET_TRADITIONAL };

// option_table.c says what each field means.
struct settings {
  enum command command; // whose options they are
  string_vector operands;
  string_vector program_arguments; // those after --
  bool help, quiet, stats;

  const char *out, *baseline, *reuse;
  uint64_t shards;
  struct worker_pool *cluster; // under mpirun
  const char *entry;           // the function to call in place of main, or NULL
  string_vector compiler_flags, suppressions;
  string_vector environment, host_folders;
  string_vector seeds, dictionaries;
  string_vector lazy; // each is a list
  const char *target, *afl_sync, *follow;
  uint64_t max_length;
  string_vector passes; // each is a list
  const char *dump_ir;
  bool as_x86;
  string_vector devices, interrupts;
  const char *property;
  enum preset preset;
  struct driver_options driver;
  struct explore_options explore;
  double max_seconds;
  bool stop_on_finding, require_safe;
  double min_coverage;           // in percent
  string_vector focus, excluded; // globs

  string_vector native_libraries;
  string_vector class_path; // each is a list

  const char *native, *sanitize, *gcov, *json;
  double test_seconds;
  bool gdb, no_sandbox;

  const char *folded;
  uint64_t top;
  bool as_json, unfold;

  const char *source_root;
  bool lists_fixed;

  struct lc3_settings lc3;

  const char *config, *directory, *save;
  string_vector sources;
  uint64_t jobs;
  double budget_seconds, tuned_seconds;
  bool dry_run;

  // Each option that was given, as one word. For `tine tune`, those that it hands to `tine run`.
  string_vector given;
  struct names names; // holds the texts that are not in argv as they stand
};

// Each prints to standard output, or to `messages`. A command that returns STATUS_BAD_INPUT or
// STATUS_TINE_FAILED leaves the cause in `error`.
#define X(NAME, name, word, operands, summary)                                                \
  enum exit_status command_##name(const struct settings *settings, struct terminal *messages, \
                                  struct error *error);
COMMANDS(X)
#undef X
