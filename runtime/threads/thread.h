// What the files of this folder share. An object's layout is our own, but zeros are its usual first
// value, as in glibc's initialisers.
#pragma once
#include "kernel/kernel.h"
#include "libc/floats/environment.h"
#include "threads/cancel.h"
#include "threads/robust.h"
#include "unused.h"
#include <pthread_impl.h>
#include <stdbool.h>

enum { MOST_KEYS = 1024, MOST_READ_LOCKS = 16, LOCKS = STEP_WRITES | STEP_LOCKING };
enum { MUTEX_KIND_MASK = 3, MUTEX_ROBUST = 4 }; // in musl's attributes

// Records are never freed, so one thread can always look at another's.
struct thread {
  struct pthread musl;     // unused in the main thread's
  uint64_t running;        // the gate of a join
  const void *waiting_for; // the gate of a wait on a condition variable or a barrier
  unsigned request;        // what a request to cancel it releases
  bool is_detached, is_joined;
  bool wants_serial, is_serial; // at a barrier
  void *(*function)(void *);
  void *argument, *result;
  uint64_t signal_mask; // that it starts with
  struct mutex *robust; // the newest robust mutex that it holds
  void *cleanup;        // the newest buffer of pthread_cleanup_push
  void *home[4];        // a jmp_buf, as far as the engine uses one
  char name[16];
  struct float_environment floats; // that it starts with
  void **specifics;
  const void *wait_mutex;                  // of its wait on a condition variable
  unsigned section_depth;                  // of __VERIFIER_atomic_begin
  const void *read_locks[MOST_READ_LOCKS]; // that it holds, each as often as it does
  unsigned unlisted_read_locks;            // for which that has no room
};

extern _Thread_local unsigned __thread_number;
extern struct thread *__threads[MOST_THREADS]; // by number
// The number of the process's first thread, and a bit for each thread that it is a fork's copy of.
extern unsigned __thread_first;
extern uint64_t __thread_forebears;

// `owner` is a lock's. A child may release what was held when it was forked.
static inline bool may_release(unsigned owner) {
  return owner == __thread_number + 1 ||
         (owner - 1 < MOST_THREADS && __thread_forebears >> (owner - 1) & 1);
}

static inline struct thread *this_thread(void) { return __threads[__thread_number]; }

static inline struct thread *record_of(pthread_t handle) {
  return handle->tid == KERNEL_PROCESS_ID ? __threads[__thread_first] : (struct thread *)handle;
}

static inline unsigned number_of(pthread_t handle) {
  return handle->tid == KERNEL_PROCESS_ID ? __thread_first
                                          : (unsigned)(handle->tid - KERNEL_PROCESS_ID);
}

// Reports a misuse if there is one, and says whether there is.
static inline bool misused(bool is_wrong, const char *message) {
  if (is_wrong)
    __tine_misuse(message);
  return is_wrong;
}

// After an operation that lets others go on, so that they can before this thread does any more.
static inline void let_others_run(void) { __tine_step(NULL, 0, 0, 0); }

static inline void step_on_wait(struct thread *thread, unsigned flags, uint64_t mask) {
  __tine_step(&thread->waiting_for, sizeof thread->waiting_for, flags, mask);
}

// glibc's timespec, for the functions that musl lacks and so does not widen on i386.
struct user_time {
  long seconds, nanoseconds;
};

static inline struct timespec widen_time(const struct user_time *time) {
  return (struct timespec){.tv_sec = time->seconds, .tv_nsec = time->nanoseconds};
}

static inline bool is_waiting_clock(clockid_t clock) {
  return clock == CLOCK_REALTIME || clock == CLOCK_MONOTONIC;
}

static inline bool is_valid_deadline(const struct timespec *deadline) {
  return (unsigned long)deadline->tv_nsec < 1000000000;
}

// A wait with a deadline may end so at any time, and the clock then shows it.
int __thread_time_out(clockid_t clock, const struct timespec *deadline);
void __thread_end_specifics(struct thread *thread);
void __tine_atomic_begin(void);
void __tine_atomic_end(void);
// Runs the thread's next cleanup handler, or ends it.
_Noreturn void __thread_unwind(void);

__attribute__((returns_twice)) int save_context(void *buffer) __asm__("_setjmp");
void __pthread_register_cancel(void *buffer);
void __pthread_unregister_cancel(void *buffer);

// glibc's pthread_cleanup_push saves a context, after which there is room for our link.
static inline void **cleanup_link(void *buffer) {
  return (void **)((char *)buffer + (sizeof(long) == 8 ? 72 : 28));
}
