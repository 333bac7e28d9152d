// A seed: values for a path's model to start from. Unlike given inputs they bind nothing, so all
// other paths can still be reached.
#pragma once
#include "features/concolic/given.h"

enum seed_kind {
  SEED_NAMED,  // an input takes the next value that has its name
  SEED_STREAM, // the inputs take the bytes of its one value in turn
  SEED_RANDOM,
  SEED_CONCRETE, // as SEED_NAMED, for a trial that gets no test: the inputs are no terms
};

struct seed {
  enum seed_kind kind;
  const char *path; // for messages
  struct given_inputs inputs;
  uint64_t random;
};
