// The symbolic profile: what each instruction has cost, under each chain of calls. It follows four
// events: a term is made, a state splits, cases merge, and the solver is asked. The term layer
// counts the first, with a site's number as the maker.
#pragma once
#include "base/costs.h"
#include "base/map.h"
#include "base/random.h"
#include "base/vector.h"

enum { RECENT_SITES = 1 << 14 };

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
  bool is_stale;           // concrete code has run since that site
  struct map site_numbers; // by a call path and an instruction
  struct recent_site {
    uint64_t key;
    uint32_t site;
  } recent[RECENT_SITES];

  // Time is sampled. Whenever enough work has gone by, the site that is running gets all the time
  // since the last sample. The compiler looks for hot code at the same moments, profile or not.
  int64_t countdown; // in instructions
  uint64_t sampled_at, solver_work;
  struct random random;

  uint64_t solver_nanoseconds; // that have been put down to who asked
  uint64_t uncharged;          // those of them that no maker has been charged with
  struct map visited;
  u32_vector queue;
};

static inline struct costs *profile_costs(struct profile *profile) {
  return &profile->sites.at[profile->current].costs;
}

struct terms;
// With the terms that the site has made.
struct costs profile_site_costs(const struct profile *profile, const struct terms *terms,
                                uint32_t site);
