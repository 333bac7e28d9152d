// What a function's code says about whether it, or its caller, is to blame for a fault in it.
//
// The answers depend on that function alone, so they stay the same when a program gains callers.
#pragma once
#include "ir/program.h"

// Facts about an instruction and its function.
enum helper_fact {
  FACT_FROM_PARAMETERS = 1,  // its address, its divisor or an argument is computed from them
  FACT_SMALL = 2,            // the function has so few branches that it relies on its callers
  FACT_STRAIGHT = 4,         // it has none
  FACT_RETURNS_RESULT = 8,   // it is a small one that hands what this call gives to its caller
  FACT_FILLS_PARAMETER = 16, // it stores what this call gives where a parameter leads
};

// A set of those. `known` keeps the answers for one program, and starts zeroed.
unsigned helper_facts(const struct program *program, struct map *known, uint32_t instruction);
