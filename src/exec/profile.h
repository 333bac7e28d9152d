// The symbolic profile: what each instruction has cost, under each chain of calls. It follows four
// events: a term is made, a state splits, cases merge, and the solver is asked. The term layer
// counts the first, with a site's number as the maker.
#pragma once
#include "base/costs.h"
#include "base/map.h"
#include "base/random.h"
#include "base/vector.h"

struct profile_site {
  uint32_t call_path; // with recursion folded
  uint32_t instruction;
  enum activity seen; // if its operands showed more than the instruction does
  struct costs costs; // but for the terms
};

struct profile {
  bool is_on;
  VECTOR(struct profile_site) sites; // site 0 stands for none
  uint32_t current;
  struct map site_numbers;
  struct recent_site {
    uint32_t call_path, site;
  } *recent; // for each instruction

  // Time is sampled. Whenever enough effort has gone by, the site that is running gets all the time
  // since the last sample.
  uint64_t slow_effort; // of the executor's slow paths, which no counter holds
  uint64_t sample_due, sampled_at;
  struct random random;

  uint64_t solver_nanoseconds; // that have been charged
  struct map visited;
  u32_vector queue;
};

static inline struct costs *profile_costs(struct profile *profile) {
  return &profile->sites.at[profile->current].costs;
}
