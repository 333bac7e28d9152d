// The least input on which each of a program's events happens, over all the paths of a run.
//
// The builtin `occurrence` takes an event's number, a condition of one bit, and then ranges of
// memory, each as a pointer and a concrete length. The first range holds keys of 16 bits, and
// inputs are ordered as their keys are in a dictionary. The others are kept, with the values that
// the input gives them.
#pragma once
#include "base/map.h"
#include "base/wire.h"

struct occurrence {
  uint64_t event;
  u32_vector keys;
  byte_vector input; // every byte that the path had made symbolic
  VECTOR(byte_vector) ranges;
};

// Zeroed, it is empty.
struct occurrences {
  VECTOR(struct occurrence) all;
  struct map numbers;                              // from an event plus 1 to its index plus 1
  void (*on_first)(void *context, uint64_t event); // may be NULL
  void *context;
};

// NULL if the event has not been seen.
struct occurrence *occurrences_find(const struct occurrences *occurrences, uint64_t event);
// Takes it over, and keeps it unless its event has one whose input is no greater.
void occurrences_offer(struct occurrences *occurrences, struct occurrence occurrence);
void occurrences_put(const struct occurrences *occurrences, byte_vector *out);
// Offers each of those that were put.
void occurrences_add(struct occurrences *occurrences, struct wire *wire);
void occurrences_free(struct occurrences *occurrences);
