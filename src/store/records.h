// What a run folder holds, as plain data. A record borrows the strings and arrays that it names.
#pragma once
#include "base/costs.h"
#include "base/counters.h"
#include "base/outcomes.h"
#include "base/system/folder_move.h"
#include "base/vector.h"

#include <stddef.h>

struct bytes {
  const uint8_t *at;
  size_t count;
};

// For machine code with no source, see sources/module_place.h.
struct place {
  const char *file;      // as the compiler was given it; "" if there is no debug information
  const char *directory; // the compiler's working directory, for a relative file; may be ""
  const char *function;
  uint32_t line, column; // 0 if unknown
};

struct stack_entry {
  struct place place;
  bool in_runtime; // in libc or the harness library, not in the user's code
};

struct input_record {
  const char *name;
  struct bytes bytes;
  // The C type, where debug information gave it, else "". Fields are separated by spaces, and each
  // is PATH@OFFSET:KIND SIZE, with xCOUNT after it for an array: "@0:i4x7" is int[7], and
  // ".id@0:u2 .name@2:c1x8" is a struct. KIND is i (signed), u (unsigned), c (character),
  // f (floating point) or p (pointer).
  const char *layout;
};

enum test_outcome {
  OUTCOME_EXIT,    // the program ends with `exit_status`, having written exactly the output
  OUTCOME_FINDING, // it reaches `finding`; the output is what it had printed by then
  OUTCOME_PARTIAL, // the path was not followed to its end, so nothing is predicted
};

// What a test means to a generated driver. Each text is lines for a reader.
struct driven_record {
  const char *inputs; // NULL if the run has no driver and no stub
  const char *result;
  struct bytes facts; // which a native replay checks; see runtime/driver/tables.h
};

struct test_record {
  enum test_outcome outcome;
  int exit_status;
  uint32_t finding; // its number, from 1; 0 for a fault that was silenced
  // NULL, or why a native run may rightly differ, as in "it uses an uninitialised value".
  const char *unpredictable;
  // Which calls of the allocator fail, counted from 1 among those made by the user's code.
  const uint32_t *failed_allocations;
  size_t failed_allocation_count;
  const struct input_record *inputs;
  size_t input_count;
  struct bytes standard_output, standard_error;
  const struct snapshot *snapshot; // what a generated driver left in memory; not stored
  struct bytes script; // what a driver in guest code has told its front end of the test; not stored
  struct driven_record driven;
};

struct note {
  const char *text; // "the block of 16 bytes was allocated here"
  struct place place;
};

// What tells a finding from others of its kind on its line: an object, a call, or both.
struct cause_record {
  uint64_t key; // a digest of their places; 0 if the finding stands for every fault there
  // Causes that may well be one bug form a group, which has `room` for that many findings. Further
  // ones are folded under the last of those.
  uint64_t group;
  uint32_t room;
  const char *fingerprint; // text that stays the same when lines move
  struct note note;        // what the finding that it is folded under says of it
};

enum { MOST_FOLDED_NOTES = 8 };

// A finding in brief, or a cause that is folded under one.
struct listed_finding {
  enum finding_kind kind;
  struct place place;
  struct cause_record cause;
  bool known; // the baseline has it too
};

struct finding_record {
  enum finding_kind kind;
  struct place place; // the innermost frame of the user's code; a leak's is its allocation
  const char *message;
  bool conditional; // it rests on something that a native run need not do
  // NULL, or why no sanitizer can see it, as in "the access lands inside another live object".
  const char *unconfirmable;
  const struct stack_entry *stack; // innermost first
  size_t stack_count;
  const struct note *notes;
  size_t note_count;
  uint32_t test;            // its number, from 1
  const char *label;        // NULL, or the suffix that klee_report_error was given; not stored
  const char *level, *hint; // NULL unless its kind has levels; only in summary.json
  struct cause_record cause;
};

struct loss_record {
  enum loss_reason reason;
  const char *detail; // such as the undefined function's name; may be ""
  struct place place;
  uint64_t count;
};

// How a line or a branch was covered.
struct reach {
  bool covered;
  uint32_t test;  // one that reaches it, or 0
  double seconds; // into the run, when it first ran
};

struct line_record {
  const char *file, *directory;
  uint32_t line;
  struct reach reach;
  const char *function;
};

// One side of a branch or a switch.
struct branch_record {
  uint32_t line; // the number of a line_record, from 1
  uint32_t column;
  uint32_t ordinal, side; // which of the line's branches and which of its sides, from 0
  uint32_t target_line;   // in the source
  struct reach reach;
};

// Places and calls are numbered from 1, in the order that they were added.
struct call_record {
  uint32_t caller; // the call that led to this one, or 0
  uint32_t place;
};

// The costs of one instruction, under one chain of calls.
struct cost_record {
  uint32_t call, place;
  enum activity activity;
  struct costs costs;
};

// A node of the execution tree. Its counts include all below it.
struct tree_record {
  uint32_t parent; // its number from 1, or 0 for the root
  uint32_t place;  // of its fork, or 0. It may have one and no children, if those were left out.
  uint64_t paths, waiting, tests, findings;
  uint32_t test; // its first finding's, or else its first, or 0
};

struct progress_record {
  double seconds;
  uint64_t paths, waiting_states, lines_covered, findings, memory_bytes;
};

// The state of a run, while it goes on and at its end.
struct run_totals {
  double seconds;
  uint64_t paths, tests, findings, waiting_states, memory_bytes;
  uint64_t lines, lines_covered;
  uint64_t branches, branches_covered; // sides of them; only at the end
  uint64_t target_test;                // the test that reaches --target, or 0
  struct counters counters;
  // What `lines` counts: lines of source, instructions that have none, or both. Neither is stored.
  bool counts_source, counts_instructions;
};

struct run_result {
  struct run_totals totals;
  const struct loss_record *losses; // the run is complete if there is none
  size_t loss_count;
  const char *const *assumptions; // sentences
  size_t assumption_count;
  const struct line_record *lines;
  size_t line_count;
  const struct branch_record *branches;
  size_t branch_count;
  const struct listed_finding *findings;
  size_t finding_count;
};

// Goes up whenever a program's bytecode, its inputs or the checks change, since the paths that an
// earlier revision finished then prove nothing, and its waiting states may mean something else.
enum { ENGINE_REVISION = 5 };

// What a file is to a run. X(NAME, name, how a message introduces it)
#define DEPENDENCY_ROLES(X)                                \
  X(PROGRAM, "program", "")                                \
  X(LIBRARY, "library", "the library ")                    \
  X(HOST_FILE, "host", "the host file ")                   \
  X(SUPPRESSIONS, "suppressions", "the suppression file ") \
  X(PROPERTY, "property", "the property file ")            \
  X(BASELINE, "baseline", "the baseline ")                 \
  X(SEED, "seed", "the seed ")

enum dependency_role {
#define X(NAME, name, noun) DEPENDENCY_##NAME,
  DEPENDENCY_ROLES(X)
#undef X
      DEPENDENCY_ROLE_COUNT
};

// A file, a folder that was named, or something below such a folder.
enum dependency_form { DEPENDENCY_FILE, DEPENDENCY_FOLDER, DEPENDENCY_ENTRY };

struct dependency {
  enum dependency_role role;
  const char *path; // absolute
  uint64_t hash;
  enum dependency_form form;
};
typedef VECTOR(struct dependency) dependency_vector;

// What was run: enough to build the same program natively and start it the same way.
struct run_setup {
  const char *frontend;           // its name
  const char *directory;          // where the command ran; the compiler's flags are relative to it
  string_vector inputs;           // absolute paths
  string_vector compiler_flags;   // as the user gave them
  string_vector arguments;        // the program's argv, its name first
  string_vector environment;      // each --env NAME=VALUE, as the user gave it
  string_vector host_folders;     // each --host-folder DIR[:GUEST_PATH], as the user gave it
  string_vector native_libraries; // absolute paths
  string_vector driver_options;   // those that make its generated driver or its stubs, if any
  const char *entry;              // the function called in place of main, or NULL
  bool flat;                      // the tests lie in the run folder itself, as KLEE's do
  bool rewritten;                 // by passes that assume there is no undefined behaviour
  bool replaces_reach_error;      // a native build must call the replay library's
  const char *baseline;           // the run that --baseline named, or NULL
  bool no_profile;
  const char *target; // FILE:LINE or an address, or NULL
  unsigned pointer_bytes;
  finding_set unchecked;
  finding_set suppressed;  // the kinds that some suppression names
  string_vector command;   // the words after `tine run` that go on with it; none if it cannot be
  uint32_t revision;       // of the engine that last searched
  uint64_t program_digest; // 0 if it was not loaded
  uint64_t split;          // names the split that it is, or that it is a shard of; or 0
  uint32_t shard, shards;  // from 1; `shard` is 0 for the split itself
  // The files that its results depend on.
  dependency_vector dependencies;
  struct folder_move moved; // from where the project first was to where it is now
  const char *reused;       // the run that --reuse named, or NULL; only in summary.json
};

// What a run keeps for `tine resume`, `tine merge` and --reuse. X(NAME, name)
#define KEPT(X)           \
  X(STANDING, "standing") \
  X(JOURNALS, "journals") \
  X(PROFILE, "profile")   \
  X(DIGESTS, "digests")   \
  X(ANSWERS, "answers")   \
  X(FINISHED, "finished") \
  X(CORPUS, "corpus")     \
  X(PROGRAM, "program")   \
  X(UNMATCHED, "unmatched")

enum kept {
#define X(NAME, name) KEPT_##NAME,
  KEPT(X)
#undef X
};

const char *kept_name(enum kept kept);

// Calls `visit` for each number in the totals but the time. `group` is "" unless it is a counter.
void run_totals_visit(struct run_totals *totals, void *context,
                      void (*visit)(void *context, const char *group, const char *name,
                                    uint64_t *value));

// Notes that `lines` counts some of this file.
void run_totals_count_file(struct run_totals *totals, const char *file);

const char *activity_name(enum activity activity);

// The indexes of the findings, the most severe first and otherwise in order. The caller frees them.
u32_vector run_ranking(const struct run_result *result);

// "bugs", "safe" or "unknown".
const char *run_verdict(const struct run_result *result);

// A test's path within its run folder, for the caller to free.
char *test_file_name(bool flat, uint32_t number);

// Its last input, if that is its schedule; or NULL.
const struct input_record *test_schedule(const struct test_record *test);
