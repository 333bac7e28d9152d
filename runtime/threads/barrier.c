// Barriers. Arrivals commute as long as every thread that uses one is needed to open it.
#include "threads/thread.h"

struct barrier {
  uint64_t members; // a bit for each thread that has come
  unsigned count, arrived;
};

int pthread_barrier_init(pthread_barrier_t *restrict barrier,
                         UNUSED const pthread_barrierattr_t *restrict attributes, unsigned count) {
  if (!count)
    return EINVAL;
  *(struct barrier *)barrier = (struct barrier){.count = (unsigned)__tine_split(count)};
  return 0;
}

int pthread_barrier_destroy(UNUSED pthread_barrier_t *barrier) { return 0; }

static void open_for(uint64_t members, unsigned serial) {
  for (unsigned index = 0; members; members &= members - 1, index++) {
    struct thread *thread = __threads[__builtin_ctzll(members)];
    step_on_wait(thread, STEP_WRITES | STEP_RELEASES | STEP_FOLLOWS | WAIT_BARRIER, 0);
    thread->is_serial = index == serial;
    thread->waiting_for = NULL;
  }
}

int pthread_barrier_wait(pthread_barrier_t *given) {
  struct barrier *barrier = (struct barrier *)given;
  struct thread *self = this_thread();
  self->waiting_for = barrier;
  self->wants_serial = __tine_result_is_used();
  __tine_step(barrier, sizeof *barrier, STEP_RELEASES | WAIT_BARRIER, 0);
  uint64_t members = barrier->members |= UINT64_C(1) << __thread_number;
  unsigned count = barrier->count;
  if ((unsigned)__builtin_popcountll(members) > count)
    __tine_unsupported("a barrier that more threads use than its count");
  if (++barrier->arrived == count) {
    __tine_step(barrier, sizeof *barrier, STEP_WRITES | STEP_ACQUIRES | STEP_FOLLOWS | WAIT_BARRIER,
                0);
    barrier->arrived = 0;
    bool matters = false;
    for (uint64_t rest = members; rest; rest &= rest - 1)
      matters |= __threads[__builtin_ctzll(rest)]->wants_serial;
    open_for(members, matters ? __tine_pick(count) : 0);
  }
  step_on_wait(self, STEP_ACQUIRES | STEP_FOLLOWS | WAIT_BARRIER, UINTPTR_MAX);
  return self->is_serial ? PTHREAD_BARRIER_SERIAL_THREAD : 0;
}
