// The Z3 back end: it takes every operation, floating point included.
#pragma once
#include "solver/backend/deadline.h"
#include "solver/solver.h"

struct z3_backend;

// Cheap: the one context is made at the first check.
struct z3_backend *z3_backend_new(const struct terms *terms);
void z3_backend_free(struct z3_backend *backend); // NULL is ignored

// Can all these Booleans hold together? The answer is unknown once Z3 has counted `resource_limit`
// units of work (a few million a second), or soon after the deadline. A limit of 0 is no limit.
enum answer z3_backend_check(struct z3_backend *backend, const term_t *conditions, size_t count,
                             uint32_t resource_limit, struct deadline deadline);
// The same in a subprocess, which costs a fork, but ends at the deadline whatever Z3 is doing.
enum answer z3_backend_check_forked(struct z3_backend *backend, const term_t *conditions,
                                    size_t count, uint32_t resource_limit,
                                    struct deadline deadline);
// An input byte in the model of the last check, which was feasible. One that is left free is 0.
uint8_t z3_backend_input(struct z3_backend *backend, uint32_t index);
// The same question in Z3's dialect of SMT-LIB 2, for the caller to free.
char *z3_backend_script(struct z3_backend *backend, const term_t *conditions, size_t count,
                        const char *status);

// Forgets terms that are not marked. Call it just before terms_sweep.
void z3_backend_purge(struct z3_backend *backend);
// Gives back Z3's memory. The next check starts a new context.
void z3_backend_shrink(struct z3_backend *backend);
