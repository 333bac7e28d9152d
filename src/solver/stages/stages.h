// The stages that work on the solver's current query. Each answers exactly for the conditions and
// domains of that query, or gives ANSWER_UNKNOWN to pass it on. See `struct query` for what each
// answer leaves behind.
#pragma once
#include "solver/context.h"

// Refutes by chaining equalities and orderings.
enum answer order_refute(struct solver *solver);
// Looks for a model near the path's, by repairing one false condition after another.
enum answer search_nearby(struct solver *solver);
// Tries every combination of the bytes' domains, within a budget.
enum answer enumerate_domains(struct solver *solver);
// The same for the constraints on the goal's own bytes alone, which can only refute.
enum answer enumerate_wide(struct solver *solver);
enum answer enumerate_own_bytes(struct solver *solver);
// Looks for a model that changes only one or two of the goal's last bytes.
enum answer enumerate_latest_bytes(struct solver *solver);
// Refutes a goal that is a constraint's opposite once the bytes with one value are put into both.
enum answer fixed_bytes_refute(struct solver *solver);

// Bytes whose constraints are not all in the query are held at their values in the model. If that
// is why there is no solution, the answer is unknown and `*needs_widening` is set.
enum answer ask_backend(struct solver *solver, struct deadline deadline, bool *needs_widening);
