// Runs a solver's call in a fork of this process. Some of Z3's steps heed no interrupt while they
// take minutes or gigabytes, and only a process can be ended at any moment.
#pragma once
#include "solver/backend/deadline.h"

// `work` appends to its reply, and nothing else that it changes is seen here. False if the deadline
// passed first, or the fork failed or crashed.
bool subprocess_call(void (*work)(void *context, byte_vector *reply), void *context,
                     const struct deadline *deadline, byte_vector *reply);
