// Ends the loops that wait: for a device, or for an interrupt.
//
// Where a program may be waiting, its state is kept. A later state that is the same, but for which
// inputs it holds or has forgotten, can do nothing new. That holds whichever path it is on.
#pragma once
#include "features/table.h"

enum waiting_place { WAITING_FOR_DEVICE, WAITING_FOR_INTERRUPT, WAITING_PLACES };

// Whether a state like the running one has been here. If not, it is remembered. Its next
// instruction has not begun.
bool has_been_here(struct exec *exec, enum waiting_place place);
// These end the running state, since another does all that it could, and return false. With the
// second it counts as a path, if it needs a test.
bool drop_as_covered(struct exec *exec);
bool end_waiting(struct exec *exec);
