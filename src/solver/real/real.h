// Questions about floating-point terms as if their arithmetic were exact.
//
// Sums, products, quotients, roots, signs, choices and comparisons get their meaning in the reals.
// Any other float or Boolean is an unknown, so an answer of "no" is a proof, and "perhaps" is not.
#pragma once
#include "base/vector.h"
#include "solver/solver.h"

struct real_question;

// Can the condition hold while two floats differ? Both may be TERM_NONE, to ask only the first. A
// result that divides by zero or takes a negative root is undefined, and differs from any that is
// not. No term may be reclaimed while the question lasts. The solver gives the terms and the
// limits.
struct real_question *real_question_new(struct solver *solver, term_t condition, term_t a,
                                        term_t b);
void real_question_free(struct real_question *question);

// Adds to the condition.
void real_assume(struct real_question *question, term_t condition);

// The comparisons and the arithmetic that lie inside unknowns, as under a conversion to an integer.
const u32_vector *real_hidden(const struct real_question *question);
const u32_vector *real_unknowns(const struct real_question *question);
// Also true if the solver gives up.
bool real_may_hold(struct real_question *question);
// Whether the last check was stopped by a signal, or by a limit that the user can raise.
bool real_was_cut_short(const struct real_question *question);
// After real_may_hold, a constant near the value that each unknown has in a solution, or TERM_NONE
// for any. It is empty if no solution was found.
const u32_vector *real_solution(const struct real_question *question);
// Whether it surely holds where each unknown, and then each hidden term, is exactly that constant,
// and all of them are finite.
bool real_holds_at(struct real_question *question, const u32_vector *values);
