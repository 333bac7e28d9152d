// Runs the inputs of a fault on the plain program, when passes have rewritten the explored one.
//
// Passes can make a fault, move one to another line or change its kind. So only what happens in the
// plain program is reported, with that program's place, stack and test.
#pragma once
#include "explore/record/recorder.h"

enum recheck_result {
  RECHECK_CONFIRMED,
  RECHECK_REFUTED,   // the plain program ended without it
  RECHECK_UNDECIDED, // it could not be followed that far
};

// Runs the recorder's witness, and writes each new finding that it meets. If `tested`, a known
// finding that ends the path gets a further test.
enum recheck_result recheck_fault(struct recorder *recorder, const struct fault *fault,
                                  bool tested);
void recheck_free(struct recheck *recheck);
