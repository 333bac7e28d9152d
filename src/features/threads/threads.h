// Threads, as other features see them. One runs at a time, from one point to its next.
//
// A point is a synchronising operation, an atomic access, or an access at a place that has been
// seen to race. Between points, vector clocks check every access. While no access races, the orders
// of the points give every behaviour; when one does, its place becomes a point, and the search
// starts again from the first thread's creation.
#pragma once
#include "features/table.h"

// A state's part: NULL until it starts a second thread.
static inline struct threads **threads_place(const struct exec *exec, const struct state *state) {
  return state_part(exec, state, FEATURE_threads);
}

static inline struct threads *threads_of(const struct exec *exec, const struct state *state) {
  return *threads_place(exec, state);
}

// Whether any other thread is left for the running one to be ordered with.
bool has_company(const struct exec *exec, const struct state *state);
// Whether the running thread, which has company, is about to do what it did a moment ago, with
// nothing changed since.
bool thread_repeats(struct exec *exec);
// Whether any other has yet to end.
bool has_parked_threads(const struct exec *exec, const struct state *state);
