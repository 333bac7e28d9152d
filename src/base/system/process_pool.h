// Forked worker processes in numbered slots, which exchange whole messages with their parent. They
// are killed when it ends, however that happens.
#pragma once
#include "base/error.h"
#include "base/system/coprocess.h"

#include <stdatomic.h>

struct process_pool {
  size_t count, turn;
  struct pool_slot {
    struct coprocess process;
    byte_vector received, unsent;
    size_t task;
    double started;
  } *slots;
  struct pollfd *polls;
  bool is_worker; // this process is one, and its only slot, number 0, leads to the parent
};

struct process_pool process_pool_make(size_t count);
void process_pool_free(struct process_pool *pool); // kills the workers that are left
// Fills an empty slot. As `fork` does, this returns in both processes.
bool process_pool_fork(struct process_pool *pool, size_t slot, struct error *error);
void process_pool_signal(const struct process_pool *pool, size_t slot, int signal);
// The parent does not wait for a worker to read.
void process_pool_send(struct process_pool *pool, size_t slot, const void *message, size_t size);
// Waits up to `seconds` for a message or a death, which empties the slot.
enum pool_event { POOL_NOTHING, POOL_MESSAGE, POOL_DEATH };
enum pool_event process_pool_receive(struct process_pool *pool, double seconds, size_t *slot,
                                     byte_vector *message);

// Numbered tasks, to be run in order, `jobs` at a time. Each has a process, so none can stop the
// others. That gets SIGTERM if `stop` is set or its parent ends, and should then wind up.
struct tasks {
  size_t count, jobs, result_size;
  double max_seconds; // a task is killed after this long; 0 for no limit
  const atomic_int *stop;
  void *context;
  void (*run)(void *context, size_t task, void *result); // `result` starts zeroed
  // In the parent. It gets either the result or why there is none. False lets no other task start.
  bool (*finish)(void *context, size_t task, double seconds, const void *result,
                 const char *failure);
  void (*on_wait)(void *context); // may be NULL
};

// Returns how many were started, all of which have finished.
size_t process_pool_run(const struct tasks *tasks);
