// The back ends that are other programs, spoken to in SMT-LIB 2. One that crashes, hangs or prints
// nonsense is killed, and started afresh for the next problem.
#pragma once
#include "solver/backend/deadline.h"
#include "solver/solver.h"

struct process_backend;

// Cheap: the process starts at the first check.
struct process_backend *process_backend_new(enum solver_backend kind, const struct terms *terms,
                                            struct counters *counters);
void process_backend_free(struct process_backend *backend);
void process_backend_stop(struct process_backend *backend);

// Makes these Booleans the question. False if they have floating point.
bool process_backend_load(struct process_backend *backend, const term_t *conditions, size_t count);
enum answer process_backend_solve(struct process_backend *backend, struct deadline deadline);
// After "feasible". False if the solver gave that byte no value.
bool process_backend_input(const struct process_backend *backend, uint32_t index, uint8_t *value);
