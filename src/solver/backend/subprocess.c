#include "solver/backend/subprocess.h"

#include "base/system/process_pool.h"

static const double WAIT_SECONDS = 0.002;

bool subprocess_call(void (*work)(void *context, byte_vector *reply), void *context,
                     const struct deadline *deadline, byte_vector *reply) {
  struct process_pool pool = process_pool_make(1);
  enum pool_event event = POOL_NOTHING;
  reply->count = 0;
  if (!deadline_has_passed(deadline) && process_pool_fork(&pool, 0, &(struct error){""})) {
    if (pool.is_worker) {
      work(context, reply);
      process_pool_send(&pool, 0, reply->at, reply->count);
      _Exit(0);
    }
    pid_t child = pool.slots[0].process.child;
    memory_add_child(deadline->memory, child, true);
    while (event == POOL_NOTHING && !deadline_has_passed(deadline))
      event = process_pool_receive(&pool, WAIT_SECONDS, &(size_t){0}, reply);
    memory_remove_child(deadline->memory, child);
  }
  process_pool_free(&pool);
  return event == POOL_MESSAGE;
}
