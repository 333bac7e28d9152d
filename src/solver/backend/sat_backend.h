// The SAT back end: conditions are bit-blasted into one incremental CaDiCaL and assumed, so gates
// and learnt clauses serve later queries too.
#pragma once
#include "solver/backend/deadline.h"
#include "solver/solver.h"

struct sat_backend;

// Cheap: CaDiCaL starts at the first load.
struct sat_backend *sat_backend_new(const struct terms *terms, struct counters *counters);
void sat_backend_free(struct sat_backend *backend);
// Drops the instance. Must be called when terms are reclaimed.
void sat_backend_reset(struct sat_backend *backend);

enum sat_load {
  SAT_LOADED,
  SAT_HAS_FLOATS,
  SAT_ABANDONED, // the circuit is too large, or the deadline passed
};

// Makes these Booleans the question. The deadline holds for solving it too.
enum sat_load sat_backend_load(struct sat_backend *backend, const term_t *conditions, size_t count,
                               struct deadline deadline);
// Can the loaded conditions hold together? A limit of 0 is no limit. After an unknown answer it may
// be called again, and goes on with what it has learnt.
enum answer sat_backend_solve(struct sat_backend *backend, int conflict_limit);

// After "feasible": the value of a TERM_INPUT. False if the instance does not have that byte.
bool sat_backend_input(struct sat_backend *backend, term_t input, uint8_t *value);
// After "infeasible": whether the proof needed the condition at this position.
bool sat_backend_needed(struct sat_backend *backend, size_t position);
