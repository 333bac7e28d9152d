// Starts and ends processes.
#include "kernel/files/files.h"
#include "kernel/process/signals.h"
#include "threads/robust.h"
#include <sched.h>
#include <stdlib.h>
#include <syscall.h>

// After the first process has ended, the others are followed for so long.
enum { ORPHAN_SECONDS = 60 };
// Threads have the ids before this.
enum { FIRST_CHILD_ID = KERNEL_PROCESS_ID + MOST_THREADS };

static struct task *add_child(bool holds_parent) {
  UNTRACKED static int count;
  struct task *child = untracked_allocate(sizeof *child), **link = &this_task->children;
  *child = (struct task){.next = first_task.next,
                         .parent = this_task,
                         .id = FIRST_CHILD_ID + count++,
                         .blocked = this_task->blocked,
                         .group = group_of(this_task),
                         .session = this_task->session,
                         .holds_parent = holds_parent};
  touch(this_task, TASK_CHILDREN, KERNEL_WRITES);
  while (*link)
    link = &(*link)->sibling;
  return first_task.next = *link = child;
}

// It lets others run, and takes the signals that they send.
static void pause_in_loop(void) {
  __tine_step(NULL, 0, STEP_YIELDS, 0);
  __kernel_call(SYS_sched_yield, 0, 0, 0, 0, 0, 0);
  __tine_end_pause();
}

static long start_child(bool holds_parent) {
  static unsigned copies;
  if (!__libc_single_threaded) // the copy is ordered with all that other threads do
    __tine_step(&copies, sizeof copies, STEP_WRITES | STEP_ISOLATES, 0);
  struct task *child = add_child(holds_parent);
  descriptors_share();
  has_forked = true;
  company_begin();
  struct thread *record = __thread_copy_record ? __thread_copy_record() : NULL;
  unsigned number = __tine_fork(pause_in_loop);
  if (number) {
    this_task = child;
    child->thread = number;
    system_clock.ring = NULL;
    signals_await_timer(false, NULL);
    if (record)
      __thread_become_first(number, record);
    return __kernel_call(SYS_sched_yield, 0, 0, 0, 0, 0, 0);
  }
  company_enter();
  while (holds_parent && (touch(child, TASK_IMAGE, KERNEL_AWAITS), child->holds_parent))
    company_wait(WAIT_CHILD, NULL);
  __tine_end_call();
  return child->id;
}

void process_leave_image(bool checks_leaks) {
  if (__thread_abandon_mutexes)
    __thread_abandon_mutexes();
  if (!__libc_single_threaded)
    __tine_step(NULL, 0, STEP_EXITS, 0);
  company_enter();
  __tine_end_threads(checks_leaks);
  if (this_task->holds_parent)
    __tine_hand_back();
  touch(this_task, TASK_IMAGE, KERNEL_WRITES);
  this_task->holds_parent = false;
}

static bool has_living_relative(void) {
  for (const struct task *task = first_task.next; task; task = task->next)
    if (touch(task, TASK_LIFE, KERNEL_AWAITS), task->life != LIFE_ENDED)
      return true;
  return false;
}

static void outwait_orphans(void) {
  __tine_unpredictable("it ends without waiting for a child");
  struct moment end = moment_after(system_clock.now, (struct moment){ORPHAN_SECONDS, 0});
  while (has_living_relative() && !company_wait(WAIT_CHILD, &end))
    continue;
}

void process_end(int status, int signal, bool checks_leaks) {
  if (!first_task.next)
    return;
  process_leave_image(checks_leaks);
  for (int descriptor = 0; descriptor < process.descriptors_used; descriptor++)
    descriptor_set(descriptor, NULL, 0);
  for (struct task *child = this_task->children; child; child = child->sibling) {
    touch(child, TASK_PARENT, KERNEL_WRITES);
    child->parent = NULL;
  }
  if (this_task == &first_task) {
    outwait_orphans();
    __tine_exit(signal ? 128 + signal : status, 0);
  }
  task_change_life(LIFE_ENDED, signal ? signal : (status & 0xff) << 8);
  __tine_step(NULL, 0, STEP_ENDS, 0);
}

static long clone_process(unsigned long flags) {
  bool holds_parent = flags & CLONE_VFORK;
  if ((flags & ~(holds_parent ? CLONE_VFORK | CLONE_VM : 0)) != SIGCHLD)
    __tine_unsupported("clone that does more than fork or vfork");
  return start_child(holds_parent);
}

SYSTEM_CALL(fork) { return start_child(false); }
SYSTEM_CALL(vfork) { return start_child(true); }
// glibc's fork has the child's id stored for it.
SYSTEM_CALL(clone) {
  if (b)
    __tine_unsupported("the system call clone with a stack");
  long id = clone_process(a & ~(CLONE_CHILD_SETTID | CLONE_CHILD_CLEARTID));
  int *id_place = (int *)(IS_NARROW ? e : d);
  if (!id && a & CLONE_CHILD_SETTID && id_place)
    *id_place = this_task->id;
  return id;
}

// Unlike musl's, these leave the thread its number, which is the process's own name for it.
pid_t _Fork(void) { return (pid_t)syscall(SYS_fork); }
pid_t vfork(void) { return (pid_t)syscall(SYS_vfork); }

int __clone(int (*function)(void *), UNUSED void *stack, int flags, void *argument, ...) {
  long id = __syscall(SYS_clone, flags, 0, 0, 0, 0);
  if (!id)
    _Exit(function(argument));
  return (int)id;
}
