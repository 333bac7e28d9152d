// Workers as forked processes.
#include "base/system/process_pool.h"
#include "explore/workers/worker_pool.h"

#include <signal.h>

struct local_worker_pool {
  struct worker_pool worker_pool;
  struct process_pool processes;
};

static struct process_pool *processes(struct worker_pool *worker_pool) {
  return &((struct local_worker_pool *)worker_pool)->processes;
}

static bool local_start(struct worker_pool *worker_pool, size_t peer, struct run *run,
                        struct error *error) {
  bool started = process_pool_fork(processes(worker_pool), peer, error);
  if (!processes(worker_pool)->is_worker)
    return started;
  worker_pool->count = 1;
  worker_serve(run, worker_pool);
  _Exit(0); // it shares its parent's open database, which it must not touch or close
}

static void local_send(struct worker_pool *worker_pool, size_t peer, const byte_vector *message) {
  process_pool_send(processes(worker_pool), peer, message->at, message->count);
}

static enum news local_receive(struct worker_pool *worker_pool, double seconds, size_t *peer,
                               byte_vector *message) {
  enum pool_event event = process_pool_receive(processes(worker_pool), seconds, peer, message);
  return event == POOL_MESSAGE ? NEWS_MESSAGE : event == POOL_DEATH ? NEWS_DEATH : NEWS_NONE;
}

static void local_interrupt(struct worker_pool *worker_pool, size_t peer) {
  process_pool_signal(processes(worker_pool), peer, SIGTERM);
}

static void local_finish(struct worker_pool *worker_pool) {
  process_pool_free(processes(worker_pool));
  free(worker_pool);
}

struct worker_pool *local_workers_new(size_t count) {
  struct local_worker_pool *local = xmalloc(sizeof *local);
  *local = (struct local_worker_pool){
      {count, local_start, local_send, local_receive, local_interrupt, local_finish, true},
      process_pool_make(count)};
  return &local->worker_pool;
}
