// The inputs of an earlier test, which a path takes in order instead of symbolic ones.
#pragma once
#include "base/wire.h"

struct given_input {
  const uint8_t *bytes;
  size_t count;
  const char *name; // in a seed
};

struct given_inputs {
  VECTOR(struct given_input) values;
  bool may_be_short; // what it lacks is then zeros, and no error
};

// As bytes, a list of inputs is each one's name and then its bytes, to the end of the wire.
static inline void input_put(byte_vector *out, const char *name, const void *bytes, size_t count) {
  wire_put_text(out, name);
  wire_put_bytes(out, bytes, count);
}

// The values point into the wire.
static inline void inputs_get(struct wire wire, struct given_inputs *inputs) {
  for (inputs->values.count = 0; wire_left(&wire);) {
    const char *name = wire_get_text(&wire);
    struct wire bytes = wire_get_bytes(&wire);
    VECTOR_PUSH(inputs->values, (struct given_input){bytes.at, wire_left(&bytes), name});
  }
}
