// Logic gates in a CaDiCaL instance. Constants are folded, and equal gates are made once.
#pragma once
#include "base/map.h"
#include "base/vector.h"
#include "solver/backend/deadline.h"

#include <ccadical.h>

typedef int literal; // negation is minus
enum { LITERAL_TRUE = 1, LITERAL_FALSE = -1 };

struct circuit {
  CCaDiCaL *sat;
  struct bdds *bdds; // if not NULL, it takes the place of `sat`, and a literal is a diagram
  // With neither, the gates are listed here by output: a conjunction's third operand is false, an
  // exclusive or's is true, and an input has none.
  VECTOR(struct gate { literal operands[3]; }) netlist;
  struct map gates;
  int variables;
  unsigned calls;
  uint64_t conflicts;
  struct deadline deadline;
  // It grew too large or passed its deadline. Gates now give nonsense, and it can only be freed.
  bool is_abandoned;
};

// The circuit must stay at its address.
void circuit_init(struct circuit *circuit);
void circuit_init_netlist(struct circuit *circuit);
void circuit_free(struct circuit *circuit);

literal circuit_input(struct circuit *circuit);
literal circuit_and(struct circuit *circuit, literal a, literal b);
literal circuit_xor(struct circuit *circuit, literal a, literal b);
literal circuit_choose(struct circuit *circuit, literal condition, literal then, literal otherwise);

static inline literal circuit_or(struct circuit *circuit, literal a, literal b) {
  return -circuit_and(circuit, -a, -b);
}
