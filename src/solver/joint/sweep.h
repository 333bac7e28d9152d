// Searches a circuit's inputs for values that make all its checks true, 2,048 at a time.
//
// Each wire is a vector with one bit for each combination of the last eleven variables. The others
// are tried depth first, one for each level. A gate belongs to the level of the last variable that
// it reads, and is computed only there. A check that leaves no combination cuts off the levels
// below, and the search jumps back over the variables that the failing checks do not read.
#pragma once
#include "solver/backend/circuit.h"
#include "solver/solver.h"

struct sweep_variable {
  literal wire;
  bool value;    // the one to try first; after "feasible", the solution's
  bool is_fixed; // it has no other value
  bool is_held;  // its other value is not to be tried
  uint64_t rank; // the highest change most often
};

struct sweep_check {
  literal wire;
  uint32_t name;   // for the caller
  bool was_needed; // after "infeasible"
};

// Starts zeroed, and can be used again.
struct sweep {
  VECTOR(struct sweep_check) checks; // cheapest first
  VECTOR(struct sweep_variable) variables;
  int64_t work_left;
  struct deadline deadline;

  // Working space.
  u32_vector places; // by wire: its place in `cone`, if that entry agrees
  VECTOR(struct cone_gate) cone;
  u32_vector stack, order;
  VECTOR(struct sweep_step) steps;
  VECTOR(struct sweep_segment) segments;
};

// Finds the gates that the checks read, and lists the inputs among them as `variables`, of which
// only `wire` is set. False if the work runs out.
bool sweep_prepare(struct sweep *sweep, const struct circuit *circuit);
// The same for checks that have been added since.
bool sweep_extend(struct sweep *sweep, const struct circuit *circuit);
bool sweep_reads(const struct sweep *sweep, literal wire);
// The caller has filled in the variables, which this sorts. It gives up early if its progress
// shows that the work left is far too little.
enum answer sweep_run(struct sweep *sweep, const struct circuit *circuit);
void sweep_free(struct sweep *sweep);
