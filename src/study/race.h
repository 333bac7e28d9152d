// Runs candidates against one another on the same seeds, and ranks them.
#pragma once
#include "study/candidates.h"
#include "study/experiment.h"

enum goal {
  GOAL_TIME,      // the least time to explore every path
  GOAL_COVERAGE,  // the most lines and branches, by native replay
  GOAL_OWN_LINES, // the most lines by Tine's own count, which cannot compare pipelines
};

struct entrant {
  struct candidate candidate;
  struct sample score;    // higher is better
  struct sample headline; // seconds, percent of lines, or lines
  struct sample branches;
  bool disqualified; // it failed, or gave up what the default does
};

// It has a result, and is not disqualified.
bool entrant_stands(const struct entrant *entrant);

struct race {
  const struct laboratory *laboratory;
  const struct target *target;
  struct terminal *terminal; // NULL for silence
  uint64_t jobs;
  enum goal goal;
  double findings;         // the default's, which a faster run must have too
  double overhead_seconds; // what a run takes beyond its limit, mostly to replay
  uint64_t next_seed;      // no two heats share a seed
};

struct heat {
  double seconds; // each run's limit
  size_t repeats;
  double deadline; // on clock_seconds; no run starts that is not expected to end by then
};

// Adds the heat's results to what each entrant has.
void race_run_heat(struct race *race, struct entrant *entrants, size_t count, struct heat heat);
// The best first. Of equals, the one that was earlier stays so.
void race_rank(struct entrant *entrants, size_t count);
// Whether the challenger's lead is beyond the spread of their runs, and worth having.
bool race_confirms(const struct race *race, const struct entrant *challenger,
                   const struct entrant *holder);

// The entrant's results, as in "81.2% of lines (80.1 to 82.0)". The caller frees it.
char *race_describe(const struct race *race, const struct entrant *entrant);
