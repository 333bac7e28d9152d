// How the executor's modules feed the profile.
#pragma once
#include "exec/executor.h"

void profile_start(struct exec *exec);
void profile_free(struct profile *profile);
uint32_t profile_find_site(struct exec *exec, uint64_t key);
// The present site gets the time since the last sample.
void profile_sample(struct exec *exec);
// The solver has spent time since the last call, on this condition.
void profile_charge_solver(struct exec *exec, term_t condition);

// Work that is worth that many instructions brings the next sample nearer, but not the turn's end.
static inline void profile_add_work(struct exec *exec, uint64_t instructions) {
  exec->budget -= (int64_t)instructions;
  exec->reserve += (int64_t)instructions;
}

// The running instruction splits a value into that many cases, and joins them again.
static inline void profile_merge(struct exec *exec, uint64_t cases) {
  enum { CASE_INSTRUCTIONS = 4 };
  if (!exec->profile.is_on)
    return;
  profile_costs(&exec->profile)->union_size += cases;
  profile_costs(&exec->profile)->merge_cases += cases;
  profile_costs(&exec->profile)->merges++;
  profile_add_work(exec, CASE_INSTRUCTIONS * cases);
}

// Costs are this instruction's from now on, in the running frame.
static inline void profile_enter(struct exec *exec, uint32_t instruction) {
  uint32_t call_path = exec->thread->frame->call_path;
  call_path = call_path ? call_path : current_call_path(exec);
  call_path = exec->call_paths.at[call_path].folded;
  uint64_t key = (uint64_t)call_path << 32 | instruction;
  struct recent_site *recent =
      &exec->profile.recent[(instruction + 2741 * call_path) % RECENT_SITES];
  if (UNLIKELY(recent->key != key))
    *recent = (struct recent_site){key, profile_find_site(exec, key)};
  exec->profile.current = recent->site;
  terms_set_maker(exec->terms, recent->site);
}
