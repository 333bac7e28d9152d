// The front ends; see frontend.h. languages/table.c defines all this, beside the rows.
#pragma once
#include "frontends/frontend.h"

// X(name) is the `struct frontend` name_frontend. The first that recognises some inputs gets them,
// and the last gets those that none does, and tests that belong to no run.
#define FRONTENDS(X) \
  X(lc3)             \
  X(java)            \
  X(llvm)

#define X(name) extern const struct frontend name##_frontend;
FRONTENDS(X)
#undef X

// It ends with NULL.
extern const struct frontend *const frontend_table[];

const struct frontend *frontend_for(string_vector inputs);
// NULL if there is none.
const struct frontend *frontend_named(const char *name);
// The one that made a run, which may be NULL for tests that belong to none. It fails if this Tine
// lacks that one.
const struct frontend *frontend_of_run(const struct run_setup *setup, struct error *error);
// For a worker on another machine, which is told only the name.
const struct builtin *frontend_builtins(const char *name);
