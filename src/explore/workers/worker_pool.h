// Workers, which explore, and their coordinator, which owns the run folder.
//
// A worker's report is a checkpoint of its own, so a worker that dies has lost only what it has not
// reported. Work moves as items of the shelf: an idle worker makes the coordinator ask a busy one
// to shelve some states. The same messages go over sockets to forked processes, or over MPI.
#pragma once
#include "base/error.h"
#include "base/wire.h"
#include "explore/explore.h"

enum news { NEWS_NONE, NEWS_MESSAGE, NEWS_DEATH };

// One end of the links. A worker has one peer, number 0.
struct worker_pool {
  size_t count;
  // Starts a worker, or one in place of a dead one. False if it cannot.
  bool (*start)(struct worker_pool *worker_pool, size_t peer, struct run *run, struct error *error);
  // It does not wait for a worker to read.
  void (*send)(struct worker_pool *worker_pool, size_t peer, const byte_vector *message);
  enum news (*receive)(struct worker_pool *worker_pool, double seconds, size_t *peer,
                       byte_vector *message);
  // Cuts its queries short. May be NULL.
  void (*interrupt)(struct worker_pool *worker_pool, size_t peer);
  void (*finish)(struct worker_pool *worker_pool);
  bool shares_memory; // so the limit is for all the workers together
};

enum order {
  ORDER_START,
  ORDER_ITEMS,
  ORDER_SPARE,
  ORDER_NEWS,
  ORDER_SEEDS,
  ORDER_CORPUS,
  ORDER_STOP
};

// The head of a worker's report.
enum {
  REPORT_IDLE = 1,
  REPORT_HUNGRY = 2,
  REPORT_STARTED = 4,
  REPORT_LAST = 8,
  REPORT_FAILED = 16
};

// Processes of this machine.
struct worker_pool *local_workers_new(size_t count);

// Returns why the run stopped, if there is work left.
enum loss_reason workers_coordinate(struct run *run, struct worker_pool *worker_pool);
// Turns the run into a worker's, and serves until it is told to stop.
void worker_serve(struct run *run, struct worker_pool *link);

// briefing.c, for a worker that inherits nothing

void briefing_put(const struct run *run, byte_vector *out);
// Those from `first` on. The seeds that are read borrow the wire's bytes.
void briefing_put_seeds(const seed_vector *seeds, size_t first, byte_vector *out);
void briefing_get_seeds(struct wire *wire, seed_vector *seeds);
void briefing_serve(struct wire briefing, const atomic_int *stop, struct worker_pool *link,
                    const struct builtin *(*builtins_of)(const char *frontend));
