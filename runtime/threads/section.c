// The atomic sections of SV-COMP, which nest. src/frontends/llvm/task.c sends their calls here.
#include "threads/thread.h"

// Passing it on orders each section after the one before.
static unsigned owner;

void __tine_atomic_begin(void) {
  if (this_thread()->section_depth++)
    return;
  __tine_step(&owner, sizeof owner, LOCKS | STEP_ACQUIRES | STEP_ISOLATES | WAIT_MUTEX, UINT32_MAX);
  owner = __thread_number + 1;
  __tine_isolate(true);
}

void __tine_atomic_end(void) {
  struct thread *self = this_thread();
  if (!self->section_depth)
    return;
  if (--self->section_depth)
    return;
  __tine_step(&owner, sizeof owner, LOCKS | STEP_RELEASES | STEP_ISOLATES, 0);
  owner = 0;
  __tine_isolate(false);
  let_others_run();
}
