// Starts, ends and joins threads.
#include "compiler/exceptions.h"
#include "kernel/process/signals.h"
#include "libc/exit_steps.h"
#include "threads/thread.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#pragma weak __unwind_by_force

static void refuse_cancels(void) {
  if (__thread_note_cancel_mode)
    __pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
}

static void end(struct thread *self) {
  refuse_cancels();
  while (self->section_depth)
    __tine_atomic_end();
  if (__destroy_thread_locals)
    __destroy_thread_locals();
  __thread_end_specifics(self);
  if (self->robust)
    __thread_abandon_mutexes();
  __tine_step(&self->running, sizeof self->running, STEP_WRITES | STEP_RELEASES | WAIT_JOIN, 0);
  self->running = 0;
}

// Not inlined, so that the number stays in no register, where it would tell twins apart.
__attribute__((noinline)) static void begin(struct thread *self) {
  __this_thread = &self->musl;
  __thread_number = (unsigned)self->running - 1;
}

static void run(void *record) {
  struct thread *self = record;
  begin(self);
  if (self->signal_mask)
    signals_inherit(self->signal_mask);
  __float_environment = self->floats;
  if (!save_context(self->home)) {
    void *result = self->function(self->argument);
    if (process_end && __thread_number == __thread_first) // it has forked, and this is the child
      pthread_exit(result);
    self->result = result;
  }
  self->argument = NULL;
  end(self);
  __tine_step(NULL, 0, STEP_ENDS, 0);
}

int pthread_create(pthread_t *restrict handle, const pthread_attr_t *restrict attributes,
                   void *(*function)(void *), void *restrict argument) {
  bool is_detached = attributes && __tine_split(attributes->_a_detach != 0);
  struct thread *thread = untracked_allocate(sizeof *thread);
  thread->musl.self = *handle = &thread->musl;
  thread->musl.locale = &libc.global_locale;
  thread->musl.stack =
      attributes && attributes->_a_stackaddr ? (void *)attributes->_a_stackaddr : thread;
  thread->musl.stack_size =
      attributes && attributes->_a_stacksize ? attributes->_a_stacksize : __default_stacksize;
  thread->musl.guard_size = attributes ? attributes->_a_guardsize : __default_guardsize;
  thread->function = function;
  thread->argument = argument;
  thread->signal_mask = signals_blocked();
  thread->floats = __float_environment;
  if (__libc_single_threaded) // other threads may be reading it
    __libc_single_threaded = 0;
  company_begin();
  int number = __tine_start_thread(run, thread, stdout, stderr, thread->musl.stack_size,
                                   offsetof(struct thread, musl.tid), function, argument,
                                   thread->signal_mask + float_modes_digest(&thread->floats));
  thread->musl.tid = KERNEL_PROCESS_ID + number;
  thread->running = (uint64_t)number + 1;
  __threads[number] = thread;
  if (is_detached)
    pthread_detach(&thread->musl);
  __tine_isolate(this_thread()->section_depth != 0);
  let_others_run();
  return 0;
}

// Goes to the next cleanup handler or, if there is none, to the thread's end.
_Noreturn static void leave_frames(void) {
  struct thread *self = this_thread();
  void *cleanup = self->cleanup;
  if (cleanup)
    self->cleanup = *cleanup_link(cleanup);
  if (cleanup || __thread_number != __thread_first)
    __tine_longjmp(cleanup ? cleanup : self->home, 1);
  end(self);
  __tine_step(NULL, 0, STEP_OUTLIVES, 0);
  // Ending the main thread is the usual way to wait for the others without joining them.
  for (unsigned number = 0; number < MOST_THREADS; number++)
    __tine_claim_thread(number);
  exit(0);
}

// Only a program that has landing pads links the unwinder.
_Noreturn void __thread_unwind(void) {
  struct thread *self = this_thread();
  if (__unwind_by_force)
    __unwind_by_force(self->cleanup ? self->cleanup : self->home, leave_frames);
  leave_frames();
}

_Noreturn void pthread_exit(void *result) {
  refuse_cancels();
  this_thread()->result = result;
  __thread_unwind();
}

static int join(pthread_t handle, void **result, unsigned flags, bool only_tries) {
  static const char joined_detached[] = "a detached thread is joined";
  struct thread *thread = record_of(handle);
  if (thread == this_thread())
    return EDEADLK;
  if (misused(thread->is_detached, joined_detached))
    return EINVAL;
  flags |= STEP_ACQUIRES | WAIT_JOIN;
  if (only_tries)
    __tine_step(&thread->running, sizeof thread->running, flags, UINT32_MAX);
  else if (step_or_cancel(&thread->running, sizeof thread->running, flags, UINT32_MAX) &&
           thread->running)
    __thread_end_cancelled();
  if (thread->running)
    return EBUSY;
  if (misused(thread->is_joined, "a thread is joined twice"))
    return ESRCH;
  if (misused(thread->is_detached, joined_detached))
    return EINVAL;
  thread->is_joined = true;
  __tine_claim_thread(number_of(handle));
  if (result)
    *result = thread->result;
  thread->result = NULL;
  return 0;
}

int pthread_join(pthread_t handle, void **result) { return join(handle, result, 0, false); }

int pthread_tryjoin_np(pthread_t handle, void **result) {
  return join(handle, result, STEP_TRIES, true);
}

int pthread_timedjoin_np(pthread_t handle, void **result, const struct timespec *deadline) {
  int error = join(handle, result, STEP_TRIES, false);
  return error == EBUSY ? __thread_time_out(CLOCK_REALTIME, deadline) : error;
}

int pthread_detach(pthread_t handle) {
  struct thread *thread = record_of(handle);
  if (misused(thread->is_detached, "a thread is detached twice") ||
      misused(thread->is_joined, "a thread is detached after it was joined"))
    return EINVAL;
  thread->is_detached = true;
  thread->musl.detach_state = DT_DETACHED;
  __tine_claim_thread(number_of(handle));
  return 0;
}

int pthread_setname_np(pthread_t handle, const char *name) {
  if (strlen(name) >= sizeof record_of(handle)->name)
    return ERANGE;
  __stpcpy(record_of(handle)->name, name);
  return 0;
}

int pthread_getname_np(pthread_t handle, char *name, size_t room) {
  if (room < sizeof record_of(handle)->name)
    return ERANGE;
  if (!*record_of(handle)->name)
    __tine_unsupported("asking for the name of a thread that was given none");
  __stpcpy(name, record_of(handle)->name);
  return 0;
}
