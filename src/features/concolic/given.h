// The inputs of an earlier test, which a path takes in order instead of symbolic ones.
#pragma once
#include "base/vector.h"

struct given_input {
  const uint8_t *bytes;
  size_t count;
  const char *name; // in a seed
};

struct given_inputs {
  VECTOR(struct given_input) values;
};
