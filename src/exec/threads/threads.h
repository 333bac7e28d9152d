// Threads, as the rest of the executor sees them. One runs at a time, from one point to its next.
//
// A point is a synchronising operation, an atomic access, or an access at a place that has been
// seen to race. Between points, vector clocks check every access. While no access races, the orders
// of the points give every behaviour; when one does, its place becomes a point, and the search
// starts again from the first thread's creation.
#pragma once
#include "exec/exec.h"

struct access;

// What the executor keeps for all its threaded states.
struct thread_search {
  uint32_t *places;      // for each instruction, what place_of_call and racy_key have worked out
  u32_vector racy;       // the keys of the places that have raced
  struct map racy_known; // the same
  struct map restarts;   // that have been forked
  struct map keys;       // from what an operation touches, to a small number
  struct map lines;      // from an address, to a small number
  struct map blamed;     // from two places that have raced, to the one that has the finding
  struct backtrack_point *backtrack_points;
  VECTOR(uint64_t) closed; // the journal's entries for backtrack points that have changed or gone
  uint64_t streams[2];     // the origins of stdout and stderr
  bool is_untracked;       // the engine is looking at memory for itself
};

// life.c

struct threads *threads_copy(struct pool *pool, const struct threads *threads);
void threads_release(struct exec *exec, struct threads *threads);
void threads_mark(struct exec *exec, struct map *seen, const struct threads *threads);
void thread_search_mark(struct exec *exec, struct map *seen);
void thread_search_free(struct thread_search *search);
// The frames of a thread that is not running; NULL if it is, or has ended. False after the last.
bool threads_parked(const struct threads *threads, uint32_t number, const struct thread **thread);
// Whether every other thread has ended, before all that the running one does.
bool threads_are_done(const struct threads *threads);
bool builtin_start_thread(struct exec *exec);
bool builtin_pick(struct exec *exec);
bool builtin_result_is_used(struct exec *exec);
bool builtin_isolate(struct exec *exec);
// The running thread's copy of a thread-local variable.
struct value thread_local_address(struct exec *exec, struct value pointer);

// points.c

// Runs an instruction of a threaded state with `run`, unless it is a point that must wait its turn.
bool threads_step(struct exec *exec, bool (*run)(struct exec *));
bool builtin_step(struct exec *exec);

// orders.c, spurious.c and misuse.c

bool builtin_fence(struct exec *exec);
bool builtin_exchanges(struct exec *exec);
bool builtin_wakes_spuriously(struct exec *exec);
bool builtin_claim_thread(struct exec *exec);
bool builtin_misuse(struct exec *exec);

// stacks.c

struct stack_name {
  char text[64];
};

// The bytes that the function may still take from the running thread's stack.
uint64_t stack_room(const struct exec *exec, const struct function *function);
struct stack_name stack_describe(const struct exec *exec);

// races.c

// A checked access of `size` bytes. It may fork, to make the access concrete.
void threads_note_access(struct exec *exec, struct access *access, struct value size, bool writes);
// Before the store that was just noted.
void threads_note_store(struct exec *exec, const struct access *access, uint32_t count,
                        struct value value);
// Before an object's life ends.
void threads_note_end(struct exec *exec, const struct object *object);
// Before a use of an object whose life has ended is reported, so that the other order is tried too.
void threads_note_late_use(struct exec *exec, uint64_t origin);

// flips.c

// The path ends here for some inputs, so what other threads might have done first is still to try.
void threads_note_cut(struct exec *exec);

// schedule_text.c

// Appends the schedule that the state has followed.
void threads_write_schedule(const struct exec *exec, const struct threads *threads,
                            byte_vector *text);
