// Gates, with the Tseitin encoding.
#include "solver/backend/circuit.h"

#include "solver/joint/bdd.h"

#include <limits.h>
#include <stdlib.h>

// Three literals make one key. The limit also bounds CaDiCaL's memory, at some 500 bytes a gate.
enum { CODE_BITS = 21, MOST_VARIABLES = (1 << (CODE_BITS - 1)) - 1, CALLS_PER_POLL = 1 << 12 };

// What CaDiCaL can take between two polls, when it doubles its tables or copies its clauses.
enum { BURST_BYTES_PER_VARIABLE = 300 };

static int should_terminate(void *context) {
  const struct circuit *circuit = context;
  return deadline_forbids(&circuit->deadline,
                          (uint64_t)circuit->variables * BURST_BYTES_PER_VARIABLE);
}

// CaDiCaL has no other way to tell of its conflicts.
// NOLINTNEXTLINE(readability-non-const-parameter)
static void count_conflict(void *conflicts, int *clause) {
  (void)clause;
  ++*(uint64_t *)conflicts;
}

static void add_clause(struct circuit *circuit, literal a, literal b, literal c) {
  if (!circuit->sat)
    return;
  ccadical_add(circuit->sat, a);
  if (b)
    ccadical_add(circuit->sat, b);
  if (c)
    ccadical_add(circuit->sat, c);
  ccadical_add(circuit->sat, 0);
}

void circuit_init(struct circuit *circuit) {
  *circuit = (struct circuit){.sat = ccadical_init(), .variables = LITERAL_TRUE};
  ccadical_set_option(circuit->sat, "quiet", 1);
  ccadical_set_option(circuit->sat, "phase", 0);   // bytes that nothing forces come out as 0
  ccadical_set_option(circuit->sat, "profile", 0); // it would make system calls in every solve
  ccadical_set_terminate(circuit->sat, circuit, should_terminate);
  ccadical_set_learn(circuit->sat, &circuit->conflicts, INT_MAX, count_conflict);
  add_clause(circuit, LITERAL_TRUE, 0, 0);
}

void circuit_init_netlist(struct circuit *circuit) {
  *circuit = (struct circuit){.variables = LITERAL_TRUE};
  while (circuit->netlist.count <= LITERAL_TRUE)
    VECTOR_PUSH(circuit->netlist, (struct gate){0});
}

void circuit_free(struct circuit *circuit) {
  if (circuit->sat)
    ccadical_release(circuit->sat);
  map_free(&circuit->gates);
  VECTOR_FREE(circuit->netlist);
  *circuit = (struct circuit){0};
}

static void poll(struct circuit *circuit) {
  if (++circuit->calls % CALLS_PER_POLL == 0 && should_terminate(circuit))
    circuit->is_abandoned = true;
}

literal circuit_input(struct circuit *circuit) {
  poll(circuit);
  circuit->is_abandoned |= circuit->variables == MOST_VARIABLES;
  if (!circuit->sat)
    VECTOR_PUSH(circuit->netlist, (struct gate){0});
  return circuit->is_abandoned ? LITERAL_FALSE : ++circuit->variables;
}

static uint64_t code(literal a) { return (uint64_t)abs(a) * 2 + (a < 0); }

// Finds or makes a gate's output. True if it is new, and so needs its clauses.
static bool is_new(struct circuit *circuit, literal a, literal b, literal c, literal *output) {
  *output = LITERAL_FALSE;
  if (circuit->is_abandoned)
    return false;
  uint64_t *known =
      map_slot(&circuit->gates, (code(a) << CODE_BITS | code(b)) << CODE_BITS | code(c));
  if (*known) {
    *output = (literal)*known;
    return false;
  }
  *output = circuit_input(circuit);
  *known = (uint64_t)*output;
  if (!circuit->sat)
    VECTOR_LAST(circuit->netlist) = (struct gate){{a, b, c}};
  return !circuit->is_abandoned;
}

static literal diagram_gate(struct circuit *circuit, literal test, literal then,
                            literal otherwise) {
  circuit->bdds->steps_left -= ++circuit->calls % 8 == 0; // even a trivial gate takes some time
  literal output = bdd_choose(circuit->bdds, test, then, otherwise);
  circuit->is_abandoned |= bdds_gave_up(circuit->bdds);
  return output;
}

literal circuit_and(struct circuit *circuit, literal a, literal b) {
  if (circuit->bdds)
    return diagram_gate(circuit, a, b, LITERAL_FALSE);
  poll(circuit);
  if (a == LITERAL_FALSE || b == LITERAL_FALSE || a == -b)
    return LITERAL_FALSE;
  if (a == LITERAL_TRUE || b == LITERAL_TRUE || a == b)
    return a == LITERAL_TRUE ? b : a;
  literal output = 0;
  if (is_new(circuit, a < b ? a : b, a < b ? b : a, LITERAL_FALSE, &output)) {
    add_clause(circuit, -output, a, 0);
    add_clause(circuit, -output, b, 0);
    add_clause(circuit, output, -a, -b);
  }
  return output;
}

literal circuit_xor(struct circuit *circuit, literal a, literal b) {
  if (circuit->bdds)
    return diagram_gate(circuit, a, -b, b);
  poll(circuit);
  int sign = (a < 0) == (b < 0) ? 1 : -1;
  literal low = abs(a) < abs(b) ? abs(a) : abs(b), high = abs(a) + abs(b) - low, output = 0;
  if (low == high)
    return sign * LITERAL_FALSE;
  if (low == LITERAL_TRUE)
    return sign * -high;
  if (is_new(circuit, low, high, LITERAL_TRUE, &output)) {
    add_clause(circuit, -output, low, high);
    add_clause(circuit, -output, -low, -high);
    add_clause(circuit, output, -low, high);
    add_clause(circuit, output, low, -high);
  }
  return sign * output;
}

literal circuit_choose(struct circuit *circuit, literal condition, literal then,
                       literal otherwise) {
  if (circuit->bdds)
    return diagram_gate(circuit, condition, then, otherwise);
  poll(circuit);
  literal test = abs(condition), a = condition < 0 ? otherwise : then;
  literal b = condition < 0 ? then : otherwise, output = 0;
  if (test == LITERAL_TRUE || a == b)
    return a;
  if (a == LITERAL_TRUE || a == test)
    return circuit_or(circuit, test, b);
  if (a == LITERAL_FALSE || a == -test)
    return circuit_and(circuit, -test, b);
  if (b == LITERAL_TRUE || b == -test)
    return circuit_or(circuit, -test, a);
  if (b == LITERAL_FALSE || b == test)
    return circuit_and(circuit, test, a);
  if (a == -b)
    return circuit_xor(circuit, test, b);
  int sign = a < 0 ? -1 : 1;
  a *= sign;
  b *= sign;
  if (is_new(circuit, test, a, b, &output)) {
    add_clause(circuit, -output, -test, a);
    add_clause(circuit, output, -test, -a);
    add_clause(circuit, -output, test, b);
    add_clause(circuit, output, test, -b);
    // These two follow from the rest, but let equal sides propagate before the test is known.
    add_clause(circuit, -output, a, b);
    add_clause(circuit, output, -a, -b);
  }
  return sign * output;
}
