// The fuzzer, as a run sees it. docs/internals/fuzzer.md explains it.
//
// It takes turns with the search of all paths, and is no part of any proof. What it finds is run
// again as a trial of the search's own executor, and only that writes tests and findings.
#pragma once
#include "explore/explore.h"

// Where an input comes from that is offered to the corpus.
enum offer_source {
  OFFER_TESTED,      // the search, which has written its test
  OFFER_SEED,        // the user
  OFFER_TESTED_SEED, // the same, and it has a test
  OFFER_IMPORTED,    // another worker's corpus, or an earlier session's
  OFFER_FOUND,       // the fuzzer, while it was busy with another
};

struct fuzzing {
  bool is_on, has_turns;
  uint64_t due;          // the search's effort at which the fuzzer has its next turn
  uint64_t other_effort; // of the search's executor, which does not count for that
  byte_vector offers;    // each is a source, and then a list of inputs as bytes
  size_t offers_read;
  byte_vector
      found;        // the inputs of a fuzz target's findings that the search has made, to be shrunk
  byte_vector news; // such lists, for other workers and later sessions
  struct fuzzer *fuzzer; // NULL until its first turn
};

struct run;

// Whether a run with these options has one.
bool fuzzing_is_wanted(const struct explore_options *options);
// Again once the totals of earlier sessions have been added.
void fuzzing_start(struct run *run);
void fuzzing_free(struct fuzzing *fuzzing);
void fuzzing_offer(struct fuzzing *fuzzing, enum offer_source source, struct wire inputs);
// Offers all that was in a `news`. False if that is damaged.
bool fuzzing_import(struct fuzzing *fuzzing, struct wire news);

// Whether it has reason to go on where the search has ended, having lost paths.
bool fuzzing_goes_on(const struct run *run);
// Tells of smaller inputs for those in `found`, and writes their tests.
void fuzzing_shrink_findings(struct run *run);
// Gives it a turn if one is due, and returns whether it did.
bool fuzzing_take_turn(struct run *run);
// Says where it is stuck, if it is.
void fuzzing_conclude(struct run *run);
