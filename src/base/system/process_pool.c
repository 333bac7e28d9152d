// Each worker is on a socket pair. A message is its length and its bytes.
#include "base/system/process_pool.h"

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/wire.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MILLISECONDS = 1000, WAITS_PER_SECOND = 4 };

struct process_pool process_pool_make(size_t count) {
  return (struct process_pool){.count = count,
                               .slots = xcalloc(count, sizeof(struct pool_slot)),
                               .polls = xcalloc(count, sizeof(struct pollfd))};
}

static void empty(struct pool_slot *slot) {
  coprocess_stop(&slot->process);
  VECTOR_FREE(slot->received);
  VECTOR_FREE(slot->unsent);
}

void process_pool_free(struct process_pool *pool) {
  for (size_t i = 0; i < pool->count; i++)
    empty(&pool->slots[i]);
  free(pool->slots);
  free(pool->polls);
}

bool process_pool_fork(struct process_pool *pool, size_t slot, struct error *error) {
  struct coprocess process;
  empty(&pool->slots[slot]);
  fflush(NULL);
  if (!coprocess_fork(&process))
    return fail(error, "cannot start a worker: %s", strerror(errno));
  if (!process.child) {
    for (size_t i = 0; i < pool->count; i++)
      if (pool->slots[i].process.child)
        close(pool->slots[i].process.socket);
    *pool = (struct process_pool){1, .slots = pool->slots, pool->polls, .is_worker = true};
  }
  pool->slots[pool->is_worker ? 0 : slot] = (struct pool_slot){process, .started = clock_seconds()};
  return true;
}

void process_pool_signal(const struct process_pool *pool, size_t slot, int signal) {
  if (pool->slots[slot].process.child)
    kill(pool->slots[slot].process.child, signal);
}

static int socket_of(const struct process_pool *pool, const struct pool_slot *slot) {
  return pool->is_worker || slot->process.child ? slot->process.socket : -1;
}

static void consume(byte_vector *bytes, size_t count) {
  bytes->count -= count;
  memmove(bytes->at, bytes->at + count, bytes->count);
}

// Only a worker waits, since its parent always reads. What cannot be delivered is dropped.
static void flush(const struct process_pool *pool, struct pool_slot *slot) {
  while (slot->unsent.count) {
    ssize_t sent =
        TEMP_FAILURE_RETRY(send(socket_of(pool, slot), slot->unsent.at, slot->unsent.count,
                                MSG_NOSIGNAL | (pool->is_worker ? 0 : MSG_DONTWAIT)));
    if (sent < 0 && errno == EAGAIN)
      return;
    consume(&slot->unsent, sent < 0 ? slot->unsent.count : (size_t)sent);
  }
}

void process_pool_send(struct process_pool *pool, size_t slot, const void *message, size_t size) {
  wire_put_bytes(&pool->slots[slot].unsent, message, size);
  flush(pool, &pool->slots[slot]);
}

static bool take_message(byte_vector *received, byte_vector *message) {
  struct wire rest = wire_of(received), bytes = wire_get_bytes(&rest);
  if (rest.failed)
    return false;
  message->count = 0;
  wire_put_raw(message, bytes.at, wire_left(&bytes));
  consume(received, (size_t)(rest.at - received->at));
  return true;
}

enum pool_event process_pool_receive(struct process_pool *pool, double seconds, size_t *slot,
                                     byte_vector *message) {
  for (;;) {
    for (size_t i = 0; i < pool->count; i++) {
      struct pool_slot *next = &pool->slots[ *slot = ++pool->turn % pool->count];
      if (take_message(&next->received, message))
        return POOL_MESSAGE;
      pool->polls[*slot] = (struct pollfd){socket_of(pool, next),
                                           (short)(POLLIN | (next->unsent.count ? POLLOUT : 0)), 0};
    }
    if (poll(pool->polls, pool->count, (int)(seconds * MILLISECONDS)) <= 0)
      return POOL_NOTHING;
    for (*slot = 0; *slot < pool->count; ++*slot) {
      struct pool_slot *next = &pool->slots[*slot];
      flush(pool, next);
      if (pool->polls[*slot].revents & ~POLLOUT &&
          file_read_some(next->process.socket, &next->received) <= 0) {
        empty(next);
        return POOL_DEATH;
      }
    }
  }
}

static bool start_task(struct process_pool *pool, size_t slot, const struct tasks *tasks,
                       size_t task, struct error *error) {
  bool started = process_pool_fork(pool, slot, error);
  pool->slots[slot].task = task;
  if (!pool->is_worker)
    return started;
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  void *result = xcalloc(1, tasks->result_size);
  tasks->run(tasks->context, task, result);
  process_pool_send(pool, 0, result, tasks->result_size);
  _Exit(0);
}

size_t process_pool_run(const struct tasks *tasks) {
  struct process_pool pool = process_pool_make(min_u64(tasks->jobs, tasks->count));
  byte_vector result = {0};
  struct error error;
  size_t next = 0, busy = 0, slot = 0;
  for (bool goes_on = true; busy || (goes_on && next < tasks->count && !*tasks->stop);) {
    for (slot = 0; slot < pool.count; slot++)
      if (!pool.slots[slot].process.child && goes_on && next < tasks->count && !*tasks->stop) {
        if (start_task(&pool, slot, tasks, next++, &error))
          busy++;
        else
          goes_on = tasks->finish(tasks->context, next - 1, 0, NULL, error.message);
      } else if (tasks->max_seconds > 0 &&
                 clock_seconds() > pool.slots[slot].started + tasks->max_seconds) {
        process_pool_signal(&pool, slot, SIGKILL);
      } else if (*tasks->stop) {
        process_pool_signal(&pool, slot, SIGTERM);
      }
    if (tasks->on_wait)
      tasks->on_wait(tasks->context);
    enum pool_event event = process_pool_receive(&pool, 1.0 / WAITS_PER_SECOND, &slot, &result);
    if (event == POOL_NOTHING)
      continue;
    struct pool_slot *ended = &pool.slots[slot];
    empty(ended);
    busy--;
    goes_on &= tasks->finish(tasks->context, ended->task, clock_seconds() - ended->started,
                             event == POOL_MESSAGE ? result.at : NULL, "its process was ended");
  }
  VECTOR_FREE(result);
  process_pool_free(&pool);
  return next;
}
