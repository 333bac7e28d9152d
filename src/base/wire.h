// Numbers, bytes and text in a compact form, for checkpoints and for messages between workers.
// A number is LEB128; bytes follow their count; text is bytes that end in NUL, or none for NULL.
#pragma once
#include "base/vector.h"

#include <stdbool.h>

static inline void wire_put(byte_vector *out, uint64_t number) {
  VECTOR_RESERVE(*out, out->count + 10);
  for (; number >> 7; number >>= 7)
    out->at[out->count++] = (uint8_t)(number | 0x80);
  out->at[out->count++] = (uint8_t)number;
}
void wire_put_raw(byte_vector *out, const void *bytes, size_t count); // with no count
void wire_put_bytes(byte_vector *out, const void *bytes, size_t count);
void wire_put_text(byte_vector *out, const char *text);
void wire_put_texts(byte_vector *out, string_vector texts);
void wire_put_seconds(byte_vector *out, double seconds);

// What is still to be read. After a failure, all reads give zeros and nothing is left.
struct wire {
  const uint8_t *at, *end;
  bool failed;
};

static inline struct wire wire_of(const byte_vector *bytes) {
  return (struct wire){bytes->at, bytes->at ? bytes->at + bytes->count : NULL, false};
}
static inline size_t wire_left(const struct wire *wire) { return (size_t)(wire->end - wire->at); }
static inline void wire_fail(struct wire *wire) {
  *wire = (struct wire){wire->end, wire->end, true};
}

uint64_t wire_get(struct wire *wire);
// A number that must be below `limit`.
uint64_t wire_get_below(struct wire *wire, uint64_t limit);
// The count of items that follow, each of at least a byte.
static inline size_t wire_get_count(struct wire *wire) {
  return wire_get_below(wire, wire_left(wire));
}
// These point into what is being read.
struct wire wire_get_bytes(struct wire *wire);
const char *wire_get_optional(struct wire *wire);
const char *wire_get_text(struct wire *wire); // "" for NULL
string_vector wire_get_texts(struct wire *wire);
double wire_get_seconds(struct wire *wire);
