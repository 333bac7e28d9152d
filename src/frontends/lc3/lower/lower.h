// Lowers an assignment to one program of bytecode. It makes the inputs, runs the gold program and
// then the student's, and compares them. Each issue is an event of ir/occurrences.h.
#pragma once
#include "frontends/lc3/task.h"
#include "ir/program.h"

// A path exits with this status if an error ended it, and else with 0.
enum { LC3_ERROR_STATUS = 1 };

// The program borrows `terms`. None of its locations is in the gold program.
struct program *lc3_lower(const struct lc3_task *task, struct terms *terms);
