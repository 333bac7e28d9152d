// Register allocation. A value has one register or none for all its life, and one slot or none.
// With both, it is stored where it is made, and its register is filled again after each call.
#pragma once
#include "exec/jit/graph/graph.h"

enum { NO_REGISTER = -1, FIRST_FLOAT_REGISTER = 16 };

struct allocation {
  struct placement_of_node {
    int16_t reg;
    uint32_t slot;     // from 1; homes have the first ones
    uint32_t position; // its operands are read here, and it is written at the next
  } *nodes;
  uint32_t slots;
  bool uses_floats;
  // The values that have a register after each call, in the order of the calls' positions.
  VECTOR(struct reload {
    uint32_t position;
    ref value;
  })
  reloads;
};

// `usable` has a bit for each register that may be handed out.
void allocate_registers(struct graph *graph, uint32_t usable, struct allocation *allocation);
void allocation_free(struct allocation *allocation);

// liveness.c

// A value's ranges are a list, in order. Positions are from `from` up to `to`.
struct lives {
  uint32_t *first; // for each node
  VECTOR(struct live_range { uint32_t from, to, next; }) ranges;
};

// With `for_leaving`, what frame states need counts as a use.
void find_lives(const struct graph *graph, const struct allocation *allocation, bool for_leaving,
                struct lives *lives);
void lives_free(struct lives *lives);
