// C++'s guards of local static variables. The compiler's own code reads the first byte.
#include "threads/thread.h"

struct guard {
  unsigned char is_done;
  unsigned is_running;
};

int __cxa_guard_acquire(struct guard *guard) {
  __tine_step(&guard->is_running, sizeof guard->is_running, STEP_WRITES | STEP_ACQUIRES | WAIT_ONCE,
              UINT32_MAX);
  guard->is_running = !__atomic_load_n(&guard->is_done, __ATOMIC_ACQUIRE);
  return (int)guard->is_running;
}

void __cxa_guard_abort(struct guard *guard) {
  __tine_step(&guard->is_running, sizeof guard->is_running, STEP_WRITES | STEP_RELEASES, 0);
  guard->is_running = false;
  let_others_run();
}

void __cxa_guard_release(struct guard *guard) {
  __atomic_store_n(&guard->is_done, true, __ATOMIC_RELEASE);
  __cxa_guard_abort(guard);
}
