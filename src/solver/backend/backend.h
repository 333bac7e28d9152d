// The one interface to the general solvers. Each kind leaves to Z3 what it cannot take.
#pragma once
#include "solver/backend/deadline.h"
#include "solver/solver.h"

// Can all these Booleans hold together?
struct problem {
  const term_t *conditions;
  size_t count;
};

struct backend;

// Cheap: solvers start when they are first needed.
struct backend *backend_new(enum solver_backend kind, struct terms *terms,
                            struct counters *counters);
void backend_free(struct backend *backend);

// The effort is at least EFFORT_MODEST. A query that lacks memory gives back all that it took.
enum answer backend_check(struct backend *backend, struct problem problem, enum effort effort,
                          struct deadline deadline);
// After "feasible": an input byte's value. False if the model leaves it free.
bool backend_input(struct backend *backend, uint32_t index, uint8_t *value);
// After "infeasible": whether the proof may have needed the condition at this position.
bool backend_needed(struct backend *backend, size_t position);

// The problem as an SMT-LIB 2 script, for the caller to free.
char *backend_script(struct backend *backend, struct problem problem, enum answer status);

// Must be called just before terms are swept.
void backend_purge(struct backend *backend);
// Gives back the solvers' memory.
void backend_shrink(struct backend *backend);
void backend_stop_process(struct backend *backend);

// The names and versions of the solvers that are linked in, for the caller to free.
char *backend_versions(void);
