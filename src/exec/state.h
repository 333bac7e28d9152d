// A state: one path through the program, paused or running. A fork shares nearly all of it.
//
// In memory, the bytes of whoever holds the state follow it, and then the features' parts.
#pragma once
#include "exec/frame.h"
#include "exec/lineage/lineage.h"
#include "exec/log.h"
#include "exec/memory/memory.h"
#include "exec/tracing/trail.h"
#include "solver/solver.h"

enum ending {
  ENDING_NONE,
  ENDING_EXIT,
  ENDING_FAULT,   // which has been reported
  ENDING_LOST,    // it cannot be followed further, and that has been recorded
  ENDING_DROPPED, // it is infeasible, or the harness does not want it
  ENDING_IDLE,    // it goes on for ever, as it is meant to, and does nothing new
};

enum state_mode {
  STATE_HAS_RUN = 1,         // since it was forked, if only as a trial
  STATE_PROBE = 2,           // it is there to make one check, and ends after its instruction
  STATE_TRIAL = 4,           // it follows its model, and is no path of its own
  STATE_NO_FORKS = 8,        // the harness has switched them off
  STATE_SUPPOSING = 16,      // it may not be real, so it reports nothing and covers nothing
  STATE_ALONE = 32,          // it may not stand for another state, nor another for it
  STATE_SEEDED = 64,         // its model starts from a seed
  STATE_AWAITS_SIGNAL = 128, // which may end a loop that nothing else does
  STATE_HAS_STRAYS = 256,    // among its log's entries
};

// What a path has done besides computing. Only states with the same bytes here are merged.
struct past {
  struct log_entry *log;
  const char *unpredictable; // as in struct test_record, on any input
  struct lineage *script;    // the steps that it has still to take, if it is being rebuilt
  uint32_t input_bytes;
  uint32_t serials; // that setjmp has given to frames
  uint64_t modes;
};

// Its share in the run's coverage; see tracing/coverage.h.
struct path_coverage {
  struct trail *trail;
  uint32_t discovery;  // the newest on its path
  uint32_t idle_forks; // since it last covered new code
  bool is_new;         // it has covered some since it was forked
};

struct state {
  struct path *path;
  term_t pending;     // a condition that the path must gain before the state runs, or TERM_NONE
  enum effort effort; // that the next attempt to solve it will have
  enum ending ending;
  term_t exit_status;
  struct thread thread; // the one that is running
  struct memory memory;
  struct past past;
  struct lineage *lineage;
  uint64_t entry; // its offset in the journal, or 0 if it has run since
  struct path_coverage coverage;
  uint32_t depth;  // forks since the start
  uint32_t site;   // the instruction at which it was forked or paused
  uint32_t streak; // instructions that it has lately run with no step between them
  uint32_t leaf;   // of the fork tree
};

// Whether it has any of those modes.
static inline bool state_is(const struct state *state, unsigned modes) {
  return state->past.modes & modes;
}

static inline void state_set(struct state *state, enum state_mode mode, bool is_on) {
  state->past.modes = (state->past.modes & ~(uint64_t)mode) | (is_on ? mode : 0);
}

// As many bytes as the executor's options ask for. They are zeros in each new state or copy.
static inline void *state_owner_part(const struct state *state) { return (void *)(state + 1); }

static inline struct thread *state_thread(const struct state *state) {
  return (struct thread *)&state->thread;
}

static inline struct log_entry *state_log(struct pool *pool, struct state *state,
                                          struct log_entry entry) {
  return log_push(pool, &state->past.log, entry);
}
