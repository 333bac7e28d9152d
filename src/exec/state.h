// A state: one path through the program, paused or running. A fork shares nearly all of it.
#pragma once
#include "exec/induction/turns.h"
#include "exec/lineage.h"
#include "exec/memory.h"
#include "exec/native_history.h"
#include "exec/reduce/options.h"
#include "exec/seed.h"
#include "exec/trail.h"
#include "solver/solver.h"

// A thread's newest frame is its own. The frames below may be shared, and are copied on return.
struct frame {
  uint32_t references;
  uint32_t call_path; // 0 until someone asks
  const struct function *function;
  struct frame *caller;
  struct instruction *call; // in the caller
  uint64_t objects;         // the origin of its newest stack object, or 0
  uint32_t stack_bytes;     // the least that the native stack would hold, this frame included
  uint32_t serial;          // what setjmp knows it by, or 0
  struct value registers[];
};

struct thread {
  struct frame *frame;
  struct instruction *next;
};

enum event_kind {
  EVENT_INPUT,
  EVENT_OUTPUT,
  EVENT_PREFERENCE,
  EVENT_EXAMPLE,       // a value was replaced by one example, which is true under `term`
  EVENT_UNPREDICTABLE, // a native run may differ, for the reason in `text`, if `term` holds
  EVENT_FAILED_ALLOCATION,
  EVENT_STAGE,          // of `tine diff`; the new version starts if `number` is 1
  EVENT_REPEATED_INPUT, // the new version has had the input that starts at byte `number`
  EVENT_STRAY_POINTER,  // the check at instruction `number` fails if `term` holds
  EVENT_MERGE,          // in the lists of struct reduced
};

// Something that a path did which its test must tell of. Events form a list, newest first.
struct event {
  uint32_t references;
  enum event_kind kind;
  struct event *earlier;
  const char *text, *layout; // an input's name and type
  uint32_t number;           // an input's first byte, an output's stream, or which allocation
  uint32_t count;            // an input's or an output's bytes
  term_t term;               // an input's size if that is symbolic, or a condition
  term_t bytes[];            // of an output
};

enum ending {
  ENDING_NONE,
  ENDING_EXIT,
  ENDING_FAULT,   // which has been reported
  ENDING_LOST,    // it cannot be followed further, and that has been recorded
  ENDING_DROPPED, // it is infeasible, or the harness does not want it
};

// Where the searchers keep a state.
struct search_links {
  struct {
    struct state *before, *after;
  } queues[2];
  struct fork_node *node;
  struct site_link {
    struct site_node *node;
    uint32_t position;
  } sites[3];
  struct lane_link {
    struct lane *lane;
    uint32_t position;
  } lane;
  uint32_t index;
  uint8_t ordinal, turns;
};

struct state {
  struct path *path;
  term_t pending;     // a condition that the path must gain before the state runs, or TERM_NONE
  enum effort effort; // that the next attempt to solve it will have
  bool is_probe;      // it is there to make one check, and ends after its instruction
  enum ending ending;
  term_t exit_status;
  bool covered_new, forking_off;
  bool has_strays;           // among its events
  bool is_trial;             // it follows its model, and is no path of its own
  bool has_run_change;       // a function that differs from that of the run that is reused
  bool has_run;              // since it was forked, if only as a trial
  const char *unpredictable; // as in struct test_record, on any input
  uint32_t input_bytes, allocations, serials;
  uint32_t idle_forks;  // since it last covered new code
  uint32_t depth;       // forks since the start
  uint32_t own_forks;   // since it was forked itself
  uint32_t promise;     // how much its trial found
  uint32_t choices;     // that it has made by an index of several input bytes, without forking
  uint32_t inputs_made; // of those that are given, or in its seed
  uint64_t route;       // see concolic.c
  uint32_t steps_left;  // it is lost as a cycle at 1; 0 for no limit
  const struct seed *seed;
  const struct given_inputs *given; // NULL if its inputs are symbolic
  uint32_t site;                    // the instruction at which it was forked or paused
  uint32_t discovery;               // the newest on its path
  uint32_t leaf;                    // of the fork tree
  struct lineage *lineage;
  struct lineage *script; // the steps that it has still to take, if it is being rebuilt
  uint64_t entry;         // its offset in the journal, or 0 if it has run since
  struct trail *trail;
  struct event *events;
  struct memory memory;
  struct native_state native;
  struct reduced reduced;
  struct turns turns;
  struct search_links links;
  struct thread thread;    // the one that is running
  struct threads *threads; // NULL until it starts a second
};

static inline size_t frame_size(const struct function *function) {
  return sizeof(struct frame) + function->registers * sizeof(struct value);
}
struct frame *frame_copy(struct pool *pool, const struct frame *frame);
void frames_release(struct pool *pool, struct frame *frame);
void frames_mark(struct terms *terms, struct map *seen, const struct frame *frame);
// Starts a frame, whose parameters are left for the caller to fill in. `call` is NULL for the
// first.
static inline struct frame *frame_enter(struct pool *pool, struct thread *thread,
                                        struct instruction *call, const struct function *function) {
  struct frame *frame = pool_take(pool, frame_size(function)), *caller = thread->frame;
  *frame = (struct frame){.references = 1, .function = function, .caller = caller, .call = call};
  if (call) {
    uint32_t reused = call->flags & FLAG_TAIL ? caller->function->stack_bytes : 0;
    frame->stack_bytes = caller->stack_bytes - reused;
  }
  frame->stack_bytes += function->stack_bytes;
  for (uint32_t i = 0; i < function->registers; i++)
    frame->registers[i] = value_word(0);
  thread->frame = frame;
  return frame;
}
// Frees the thread's newest frame, and makes its caller the thread's own.
static inline void thread_pop(struct pool *pool, struct thread *thread) {
  struct frame *caller = thread->frame->caller;
  pool_give(pool, thread->frame, frame_size(thread->frame->function));
  if (UNLIKELY(caller->references > 1)) {
    caller->references--;
    caller = frame_copy(pool, caller);
  }
  thread->frame = caller;
}

static inline struct thread *state_thread(const struct state *state) {
  return (struct thread *)&state->thread;
}

// A state with one thread, which has no frame yet.
struct state *state_new(struct pool *pool, struct path *path, struct memory memory);
// A copy that has `path` instead. These three leave `reduced` and lineages to the executor, and the
// last two `threads` too.
struct state *state_fork(struct pool *pool, const struct state *state, struct path *path);
void state_free(struct pool *pool, struct solver *solver, struct state *state);
void state_mark(struct terms *terms, struct solver *solver, struct map *seen,
                const struct state *state);

// An output's bytes are left for the caller to fill in.
struct event *event_push(struct pool *pool, struct event **list, struct event event);
static inline struct event *state_add_event(struct pool *pool, struct state *state,
                                            struct event event) {
  return event_push(pool, &state->events, event);
}
static inline struct event *event_share(struct event *event) {
  tree_retain(event);
  return event;
}
void events_release(struct pool *pool, struct event *event);
void events_mark(struct terms *terms, struct map *seen, const struct event *event);
