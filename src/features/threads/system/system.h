// What threads need in order to be those of several processes, and to wait in system calls.
#pragma once
#include "features/threads/insides.h"

// One piece of the kernel's state, as a move has touched it.
struct piece_touch {
  uint32_t key;
  enum kernel_touch kind;
  const struct move *move;
  const struct piece_touch *previous; // of that piece
  const struct piece_touch *write;    // the last of those that wrote it, which may be this one
  const struct piece_touch *counts;   // for a write, the last of the moves whose work it is too
};

// All that one move has touched, by key.
struct footprint {
  uint32_t references, count;
  struct piece_touch touches[];
};

static inline bool touch_writes(const struct piece_touch *touch) {
  return touch->kind == KERNEL_WRITES;
}

// footprints.c

// Makes system calls points from now on, and for all of a later search of the schedules.
void calls_become_points(struct exec *exec);
bool builtin_touch(struct exec *exec);
bool builtin_end_call(struct exec *exec);
// Whether the object is the kernel's, so that the access is no concern of the vector clocks.
bool footprint_takes_access(struct exec *exec, const struct access *access, struct value size,
                            bool writes);
// Orders the running move after those that it conflicts with, and forks for the other orders.
// `waits` if it has only found out that it must.
void footprint_close(struct exec *exec, bool waits);
// Whether `other` touches a piece that `own` changes, or with `either_way` also the reverse.
bool footprints_meet(const struct footprint *own, const struct footprint *other, bool either_way);
void footprint_release(struct pool *pool, void *footprint);

// waits.c

bool builtin_is_idle(struct exec *exec);
bool builtin_signal_is_sent(struct exec *exec);
// Whether some thread still waits for a signal that was only supposed to come.
bool has_supposed_signal(const struct threads *threads);
// Whether the thread waits in a system call, and nothing has happened that could end that.
bool is_blocked_in_call(const struct member *member);
// The running move has ended. It wakes the threads that wait for it, or that sleep until it.
void wake_for(struct exec *exec, const struct move *move, bool waits);
// No thread can go on. Returns whether one waits with a deadline, and now goes on.
bool let_time_pass(struct exec *exec);
// Whether no other thread can run until the running one does something for it.
bool others_are_blocked(const struct threads *threads);

// reaping.c

bool builtin_may_reap_blindly(struct exec *exec);
bool builtin_reap_blindly(struct exec *exec);
// The running thread does something for which it may matter which children it has waited for.
void note_reaping_seen(struct exec *exec);

// processes.c

bool builtin_fork(struct exec *exec);
// Whether the running thread, which is long in a loop or could be killed here, has been made to
// call the kernel first.
bool pause_in_loop(struct exec *exec);
bool builtin_end_pause(struct exec *exec);
bool builtin_hand_back(struct exec *exec);
bool builtin_end_threads(struct exec *exec);
bool builtin_exec(struct exec *exec);
// Before the running thread gives way to one of another process.
void process_switch(struct exec *exec, uint32_t process);
// The object as that process sees it, or NULL.
const struct object *process_find(const struct exec *exec, uint32_t process, uint64_t origin);
// Whether the running thread is the only one that can see the object.
bool is_private(const struct exec *exec, const struct object *object);
bool note_input_maker(struct exec *exec, const struct block *block, const char *name);
void spaces_release(struct pool *pool, struct tree spaces);
void spaces_mark(struct terms *terms, struct map *seen, const struct tree *spaces);
