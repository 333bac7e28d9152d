// A program as bytes, for a process of the same build of Tine on another machine. The copy
// has what has been lowered so far, and cannot grow.
#pragma once
#include "base/wire.h"
#include "ir/program.h"

void program_put(const struct program *program, byte_vector *out);
// It borrows `terms`.
struct program *program_get(struct wire *wire, struct terms *terms);
// For another executor: it has none of the marks that one has set.
struct program *program_duplicate(const struct program *program, struct terms *terms);

// A vector whose items are copied as they are. Any pointers in them are left to the caller.
#define WIRE_PUT_VECTOR(out, vector) \
  wire_put_bytes(out, (vector).at, (vector).count * sizeof *(vector).at)
#define WIRE_GET_VECTOR(wire, vector)                                               \
  do {                                                                              \
    struct wire items_ = wire_get_bytes(wire);                                      \
    (vector).count = wire_left(&items_) / sizeof *(vector).at;                      \
    VECTOR_RESERVE(vector, (vector).count + 1);                                     \
    __builtin_memcpy((vector).at, items_.at, (vector).count * sizeof *(vector).at); \
  } while (0)
