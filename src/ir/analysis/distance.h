// How far each instruction is from code that has not run yet, in instructions.
#pragma once
#include "ir/program.h"

#define DISTANCE_NONE UINT32_MAX

struct distances {
  const struct program *program;
  uint32_t *to_return;    // to a return from the instruction's function
  uint32_t *to_uncovered; // without returning from it
  // The reversed flow graph: the edges into instruction i are first_edge[i] to first_edge[i + 1].
  uint32_t *first_edge;
  struct flow_edge {
    uint32_t from;
    bool enters_callee;
  } *edges;
  size_t count; // of the instructions that the program had at the last update
};

void distances_init(struct distances *distances, const struct program *program);
// `uncovered` has a flag for each instruction.
void distances_update(struct distances *distances, const bool *uncovered);
void distances_free(struct distances *distances);
