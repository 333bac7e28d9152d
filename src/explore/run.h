// A run's parts, shared by its loop and its housekeeping.
#pragma once
#include "explore/backlog.h"
#include "explore/profile_writer.h"
#include "explore/recorder.h"
#include "explore/search.h"

enum { TURN_INSTRUCTIONS = 20000 };

struct run {
  struct program *program;
  const struct explore_options *options;
  struct pool pool;
  struct solver *solver;
  struct exec *exec;
  struct search search;
  struct backlog backlog;
  struct recorder recorder;
  struct profile_writer profile;
  double history_due; // seconds into the run
  struct run_result result;
  state_vector forks;
  uint64_t starts, forks_made;

  size_t collect_at;      // the number of terms at which to reclaim them
  uint64_t most_live;     // the bytes of states and terms at which it is next relieved
  uint64_t resident_seen; // the process's memory just after it was last relieved
};

static inline size_t run_waiting(const struct run *run) {
  return run->search.context.states.count + backlog_count(&run->backlog);
}
void run_drop(struct run *run, struct state *state);

// housekeeping.c

uint64_t resident_bytes(void);
// Reclaims terms, if enough have been made since the last time.
void collect_if_due(struct run *run);
// Frees what can be freed, and then sheds states, if memory is near its limit.
void hold_memory_limit(struct run *run);
