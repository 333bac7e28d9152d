// The fuzzer's parts, shared by its files.
#pragma once
#include "explore/fuzzer/corpus.h"
#include "explore/fuzzer/draft.h"
#include "explore/fuzzer/havoc.h"
#include "explore/fuzzer/runner.h"
#include "explore/run.h"

// What shares the effort.
enum pursuit { SEARCHING, MUTATING, TRACING, PURSUIT_COUNT };

// How something has paid.
struct yield {
  uint64_t finds, effort;
};

struct fuzzer {
  struct run *run;
  struct runner runner;
  struct random random;
  struct fuzz_corpus corpus;
  struct dictionary dictionary;
  struct havoc havoc;
  struct draft draft;
  uint64_t start_due; // the effort at which a later start is next looked for
  uint64_t traces;
  uint64_t first_effort;     // spent on first calls while the other runs are second calls
  byte_vector earlier_calls; // the inputs of the calls before those
  size_t compared;           // the members whose comparisons have been tried

  uint64_t finds;                              // of new edges and faults
  uint64_t effort_at_find;                     // the latest
  struct yield yields[PURSUIT_COUNT];          // lately
  double tracing_credit;                       // it is traces' turn while this is positive
  uint64_t search_effort;                      // at the last turn
  uint64_t counted_runs, counted_instructions; // those that the run knows of
  uint64_t judged_at;                          // the effort at which the next was worked out
  bool is_nearly_covered;

  uint32_t epoch;                       // odd while the corpus is one that is grown afresh
  uint64_t epoch_start, effort_at_edge; // the latest that was new to the corpus
  byte_vector archive, seeds; // each list of inputs that was the first to take an edge; the user's

  struct map name_yields;     // by the digest of an input's name: finds, and then 32 bits of runs
  struct yield custom, plain; // mutations by the harness's mutator, and by havoc
  const char *donor_name;

  struct map replacements; // how often each operand has been tried
  struct map checksums;    // by edge: repairs that have paid, and then 32 bits of all
  unsigned repairs;        // of the input at hand
  struct map slow_places;  // by function: the runs that were given up there
  uint64_t overtime;       // instructions that runs have taken beyond their limits
};

// trying.c

// Runs the inputs, and keeps them if they do something new. Returns whether
// they did.
bool fuzzer_try(struct fuzzer *fuzzer, const struct given_inputs *inputs,
                const struct member *parent);
// Takes in the next offer. False if there is none.
bool fuzzer_take_offer(struct fuzzer *fuzzer);
void fuzzer_shrink_finding(struct fuzzer *fuzzer, const struct place *place, struct wire inputs);
uint64_t fuzzer_limit(const struct fuzzer *fuzzer);
// It first adds the fuzzer's work to the run's totals.
bool fuzzer_must_stop(struct fuzzer *fuzzer);

// starts.c

void fuzzer_move_start(struct fuzzer *fuzzer);

// restarts.c

bool fuzzer_restart_if_due(struct fuzzer *fuzzer);

// shrink.c

// Cuts the list of inputs down while it meets the goals or, if that is not 0, has the fault.
void shrink(struct fuzzer *fuzzer, byte_vector *list, const goal_vector *goals, uint64_t fault);

// mutate.c

void fuzzer_start_mutating(struct fuzzer *fuzzer);
void fuzzer_mutate(struct fuzzer *fuzzer);
// Offers the member with extreme values in the bytes just after those in which it differs.
void fuzzer_offer_neighbours(struct fuzzer *fuzzer, const struct member *member,
                             const struct member *parent);

// comparisons.c

// Puts in the member what its words and texts are compared with.
void fuzzer_compare(struct fuzzer *fuzzer, const struct member *member);
// If the latest run has failed at a checksum, puts it right and tries that.
bool fuzzer_repair(struct fuzzer *fuzzer, const struct member *parent);

// solve.c

void fuzzer_trace(struct fuzzer *fuzzer);
