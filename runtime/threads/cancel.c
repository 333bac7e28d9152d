// pthread_cancel, and what a cancellation point does in a program that calls it.
#include "threads/thread.h"

static _Thread_local bool has_cancelled_itself, is_in_point;

static bool is_enabled(void) { return __pthread_self()->canceldisable == PTHREAD_CANCEL_ENABLE; }

_Noreturn void __thread_end_cancelled(void) {
  __tine_cancel_anywhere(NULL);
  __tine_step(&this_thread()->request, sizeof this_thread()->request, STEP_ACQUIRES, 0);
  pthread_exit(PTHREAD_CANCELED);
}

bool __thread_cancellable_step(const volatile void *object, size_t size, unsigned flags,
                               uint64_t mask) {
  unsigned more = !is_enabled() ? 0 : has_cancelled_itself ? STEP_TRIES : STEP_CANCELLABLE;
  __tine_step(object, size, flags | more, mask);
  return more && (has_cancelled_itself || __tine_is_cancelled());
}

void __testcancel(void) {
  if (is_enabled())
    cancellable_wait(NULL, 0, 0, 0);
}

// A signal's handler may make a call within another.
int __thread_enter_point(void) {
  bool outer = is_in_point;
  __testcancel();
  is_in_point = true;
  return outer;
}

void __thread_leave_point(int outer, long result) {
  is_in_point = outer;
  if (result == -EINTR)
    __testcancel();
}

bool __thread_wait_in_point(unsigned flags) {
  if (is_in_point)
    return __thread_cancellable_step(NULL, 0, flags, 0);
  __tine_step(NULL, 0, flags, 0);
  return false;
}

void __thread_note_cancel_mode(void) {
  bool is_anywhere = is_enabled() && __pthread_self()->cancelasync;
  __tine_cancel_anywhere(is_anywhere ? __thread_end_cancelled : NULL);
  if (is_anywhere)
    __testcancel();
}

int pthread_cancel(pthread_t handle) {
  struct thread *thread = record_of(handle);
  if (thread == this_thread()) {
    has_cancelled_itself = true;
    __thread_note_cancel_mode();
    return 0;
  }
  if (misused(thread->is_joined, "a thread is cancelled after it was joined"))
    return ESRCH;
  __tine_step(&thread->request, sizeof thread->request,
              STEP_WRITES | STEP_RELEASES | STEP_CANCELS | number_of(handle) << STEP_THREAD_SHIFT,
              0);
  let_others_run();
  return 0;
}
