// What a state counts, so that a loop with an invariant can be cut short.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { TURN_COUNTERS = 6 };

struct turns {
  uint32_t mark;                 // its forks and inputs, when it last passed an invariant
  uint8_t chosen[TURN_COUNTERS]; // the turns in which it had a choice; loops share these
  uint8_t all_chosen, all;
  bool are_enough; // for the sake of tests
};
