// The executor's way to the solver. The profile sees each question, and the terms that the solver
// makes for itself have no maker.
#pragma once
#include "exec/tracing/profiler.h"

static inline void ask_begin(struct exec *exec, term_t condition) {
  if (!exec->profile.is_on)
    return;
  term_note_use(exec->terms, condition);
  terms_set_maker(exec->terms, 0);
}

static inline void ask_end(struct exec *exec, term_t condition, unsigned queries) {
  struct profile *profile = &exec->profile;
  if (!profile->is_on)
    return;
  terms_set_maker(exec->terms, profile->current);
  profile_costs(profile)->queries += queries;
  profile_add_work(exec, (QUERY_EFFORT + exec->counters->work - profile->solver_work) /
                             INSTRUCTION_EFFORT);
  profile->solver_work = exec->counters->work;
  if (queries && exec->counters->solver_nanoseconds != profile->solver_nanoseconds)
    profile_charge_solver(exec, condition);
}

// Each is the solver's function of that name.

static inline struct branch ask_branch(struct exec *exec, term_t condition, enum effort effort) {
  ask_begin(exec, condition);
  struct branch branch = solver_branch(exec->solver, &exec->state->path, condition, effort);
  ask_end(exec, condition, 1);
  return branch;
}

static inline enum answer ask_extend(struct exec *exec, struct path *path, term_t condition,
                                     enum effort effort, struct path **extended) {
  ask_begin(exec, condition);
  enum answer answer = solver_extend(exec->solver, path, condition, effort, extended);
  ask_end(exec, condition, 1);
  return answer;
}

static inline void ask_constrain(struct exec *exec, struct path **path, term_t condition) {
  ask_begin(exec, condition);
  path_constrain(exec->solver, path, condition);
  ask_end(exec, condition, 0);
}
