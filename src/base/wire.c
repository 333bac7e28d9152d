#include "base/wire.h"

#include <string.h>

static const double MICROSECONDS = 1e6;

void wire_put_raw(byte_vector *out, const void *bytes, size_t count) {
  if (!count)
    return;
  VECTOR_RESERVE(*out, out->count + count);
  memcpy(out->at + out->count, bytes, count);
  out->count += count;
}

void wire_put_bytes(byte_vector *out, const void *bytes, size_t count) {
  wire_put(out, count);
  wire_put_raw(out, bytes, count);
}

void wire_put_text(byte_vector *out, const char *text) {
  wire_put_bytes(out, text, text ? strlen(text) + 1 : 0);
}

void wire_put_texts(byte_vector *out, string_vector texts) {
  wire_put(out, texts.count);
  VECTOR_EACH (text, texts)
    wire_put_text(out, *text);
}

void wire_put_seconds(byte_vector *out, double seconds) {
  wire_put(out, seconds > 0 ? (uint64_t)(seconds * MICROSECONDS) : 0);
}

uint64_t wire_get(struct wire *wire) {
  uint64_t number = 0;
  for (unsigned shift = 0; wire->at != wire->end && shift < 64; shift += 7) {
    number |= (uint64_t)(*wire->at & 0x7f) << shift;
    if (!(*wire->at++ & 0x80))
      return number;
  }
  wire_fail(wire);
  return 0;
}

uint64_t wire_get_below(struct wire *wire, uint64_t limit) {
  uint64_t number = wire_get(wire);
  if (number < limit)
    return number;
  wire_fail(wire);
  return 0;
}

struct wire wire_get_bytes(struct wire *wire) {
  uint64_t count = wire_get(wire);
  if (count > wire_left(wire))
    wire_fail(wire);
  if (wire->failed)
    return *wire;
  wire->at += count;
  return (struct wire){wire->at - count, wire->at, false};
}

const char *wire_get_optional(struct wire *wire) {
  struct wire text = wire_get_bytes(wire);
  if (wire_left(&text) && text.end[-1])
    wire_fail(wire);
  return wire_left(&text) && !wire->failed ? (const char *)text.at : NULL;
}

const char *wire_get_text(struct wire *wire) {
  const char *text = wire_get_optional(wire);
  return text ? text : "";
}

string_vector wire_get_texts(struct wire *wire) {
  string_vector texts = {0};
  for (size_t count = wire_get_count(wire); count--;)
    VECTOR_PUSH(texts, wire_get_text(wire));
  return texts;
}

double wire_get_seconds(struct wire *wire) { return (double)wire_get(wire) / MICROSECONDS; }
