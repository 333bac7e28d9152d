// Cancellation points. They cost nothing in a program that does not link pthread_cancel.
#pragma once
#include "threads/steps.h"

#include <stdbool.h>

// Ends the running thread as cancelled.
__attribute__((__weak__)) _Noreturn void __thread_end_cancelled(void);
// As __tine_step, but it also ends if the thread is, or comes to be, cancelled. It says whether the
// thread has to end, and its gate may then be shut.
__attribute__((__weak__)) bool __thread_cancellable_step(const volatile void *object, size_t size,
                                                         unsigned flags, uint64_t mask);
// The same for a wait of the kernel's, if its system call is a cancellation point. The call must
// then fail with EINTR, after which the thread ends.
__attribute__((__weak__)) bool __thread_wait_in_point(unsigned flags);
// The running thread's state or type of cancellation has changed.
__attribute__((__weak__)) void __thread_note_cancel_mode(void);

// The same, in any program. The caller tidies up, and calls __thread_end_cancelled if this is true.
static inline bool step_or_cancel(const volatile void *object, size_t size, unsigned flags,
                                  uint64_t mask) {
  if (__thread_cancellable_step)
    return __thread_cancellable_step(object, size, flags, mask);
  __tine_step(object, size, flags, mask);
  return false;
}

// A wait that is a cancellation point, for a caller that has nothing to tidy up.
static inline void cancellable_wait(const volatile void *object, size_t size, unsigned flags,
                                    uint64_t mask) {
  if (step_or_cancel(object, size, flags, mask))
    __thread_end_cancelled();
}
