// What even a program with one thread needs in order to lock and wait. All processes see the
// records, so that a condition variable or a barrier can be shared.
#include "kernel/process/tasks.h"
#include "threads/thread.h"

UNTRACKED static struct thread main_record = {.running = 1};

_Thread_local unsigned __thread_number;
UNTRACKED struct thread *__threads[MOST_THREADS] = {&main_record};
unsigned __thread_first;
uint64_t __thread_forebears;

struct thread *__thread_copy_record(void) {
  struct thread *record = untracked_allocate(sizeof *record);
  *record = *this_thread();
  return record;
}

void __thread_become_first(unsigned number, struct thread *copy) {
  struct thread *record = copy ? copy : untracked_allocate(sizeof *record);
  __thread_forebears |= (uint64_t)(copy != NULL) << __thread_number;
  if (copy && __thread_number != __thread_first) {
    record->musl.self = __this_thread = &record->musl;
    record->musl.tid = KERNEL_PROCESS_ID;
  }
  record->running = number + 1;
  record->robust = NULL;
  __threads[__thread_first = __thread_number = number] = record;
}
