// The destructors of a thread's own variables, which run when it ends, the latest first.
#include "engine.h"
#include "libc/exit_steps.h"
#include "unused.h"

static _Thread_local struct destructor {
  struct destructor *earlier;
  void (*function)(void *);
  void *object;
} *latest;

void __destroy_thread_locals(void) {
  while (latest) {
    struct destructor destructor = *latest;
    __tine_unmap(latest);
    latest = destructor.earlier;
    destructor.function(destructor.object);
  }
}

int __cxa_thread_atexit_impl(void (*function)(void *), void *object, UNUSED void *library) {
  struct destructor *added = __tine_map(sizeof *added, _Alignof(struct destructor));
  *added = (struct destructor){latest, function, object};
  latest = added;
  return 0;
}
