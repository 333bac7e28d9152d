// A study's plan. docs/study.md describes the file.
#pragma once
#include "study/experiment.h"

// On the axis of pipelines, solvers or searchers, this gives `tine run` no option.
#define PLAN_DEFAULT "default"

struct plan_program {
  const char *place;
  string_vector words; // as its line has them, after the name
  const char *native;
  string_vector sources;
  // From plan_resolve:
  struct settings settings;
  struct target target;
};

struct plan {
  struct grid grid;                     // with no cells
  VECTOR(struct plan_program) programs; // as the grid's axis has them
  string_vector options;
  const char *directory; // where the programs' paths start
  double test_seconds;   // 0 if the plan does not say
  struct names names;
};

// The plan must be freed even after a failure.
bool plan_read(const char *path, struct plan *plan, struct error *error);
// Checks the programs' options and files, which are looked for in the working directory.
bool plan_resolve(struct plan *plan, struct error *error);
void plan_free(struct plan *plan);

// The caller frees the experiment's options, whose texts belong to the plan.
struct experiment plan_experiment(struct plan *plan, size_t cell);
