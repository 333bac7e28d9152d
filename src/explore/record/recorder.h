// Turns what the executor meets into the run's results: tests, findings, lost paths and coverage.
#pragma once
#include "exec/checks/cause.h"
#include "exec/witness.h"
#include "explore/fuzzer/fuzzing.h"
#include "explore/record/ledger.h"
#include "explore/record/lines.h"
#include "store/sources/source_cache.h"

struct recorder {
  struct program *program;
  const struct explore_options *options;
  struct ledger *ledger;
  struct exec *exec;
  struct solver *solver;
  struct memory_use *memory;
  struct fuzzing *fuzzing; // which is offered each test; may be NULL

  struct run_totals totals; // but for the tests and findings, until the run ends
  struct map findings;      // from a kind, a place and any cause to the finding's number, or a mark
  VECTOR(uint64_t) open_places; // the keys in `findings` that were marked as having none yet
  struct map cause_counts;      // from a kind and a place to how many causes it has in `findings`
  struct map facts;             // see ir/analysis/helpers.h
  uint64_t traced_instructions; // run to find where unset bits came from
  VECTOR(struct loss_record) losses;
  struct map loss_numbers;
  size_t latest_loss;   // its index
  size_t findings_seen; // of the ledger's, when `findings` was last brought up to date

  struct source_cache sources;
  struct source_coverage source;
  string_vector assumptions;

  struct recheck *recheck; // made at the first fault of a program that passes have rewritten
  struct map rechecks;     // from a kind and a place to how many it has had
  bool is_recheck;         // this is the recorder of the plain program
  finding_set kinds_met;

  struct witness witness;
  VECTOR(struct input_record) inputs;
};

// The first three fields are filled in already, and the next two are before anything is recorded.
struct exec_hooks recorder_hooks(struct recorder *recorder);
void recorder_free(struct recorder *recorder);

// Counts a state that has ended, and writes its test if it deserves one.
void record_ending(struct recorder *recorder, const struct state *state);
// Writes a test for a state that will not be followed further, if it deserves one. The reason has
// just been recorded.
void record_abandoned(struct recorder *recorder, const struct state *state);
// Writes its test in any case, as a partial one unless it has exited.
void record_test(struct recorder *recorder, const struct state *state);
// Offers the state's inputs to the fuzzer.
void record_offer(struct recorder *recorder, const struct state *state, enum offer_source source);
// Writes a file in the run's folder of queries. `context` is the recorder.
void record_query(void *context, const char *kind, const char *script);
// The one way in which a run becomes incomplete.
void record_loss(struct recorder *recorder, enum loss_reason reason, const char *detail,
                 uint32_t location, uint64_t count);
void record_loss_at(struct recorder *recorder, struct loss_record loss);
struct place place_of(const struct program *program, uint32_t location);

// causes.c and unset_origin.c

typedef VECTOR(struct note) note_vector;

// Its text belongs to the program.
struct cause_record cause_describe(struct recorder *recorder, const struct fault *fault,
                                   const struct cause *cause);
// Appends what a finding says of its own cause.
void cause_add_notes(struct program *program, const struct fault *fault, const struct cause *cause,
                     note_vector *notes);
// Appends a note, if its location has a line.
void note_add(const struct program *program, note_vector *notes, struct fault_note note);
// It has no location if that could not be found out.
struct object_site unset_origin(struct recorder *recorder, const struct state *state,
                                const struct fault *fault);

// summary.c

struct run_result record_result(struct recorder *recorder, double started);
