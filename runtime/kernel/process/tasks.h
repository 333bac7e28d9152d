// What processes know of each other. The rest of a process is in its own memory.
#pragma once
#include "kernel/clock.h"

enum life { LIFE_RUNNING, LIFE_STOPPED, LIFE_ENDED };

// The pieces of a task that system calls touch. Each of its own calls reads the first. A signal
// that it has blocked goes to the second instead.
enum {
  TASK_SIGNALS,
  TASK_HELD_SIGNALS,
  TASK_MASK,
  TASK_LIFE,
  TASK_GROUP,
  TASK_PARENT,
  TASK_CHILDREN,
  TASK_IMAGE
};

struct task {
  struct task *next;               // among all that have not been waited for
  struct task *parent;             // NULL if that is outside the program
  struct task *children, *sibling; // the oldest first
  struct pending *pending;
  uint64_t blocked; // as of its last system call; none if it has threads
  int id, group, session;
  unsigned thread; // the number of its first
  enum life life;
  int status;          // as wait gives it
  bool has_news;       // which wait has yet to report
  bool is_unannounced; // by SIGCHLD
  bool holds_parent;   // in vfork
  bool has_run_exec;
};

// process.c

extern struct task first_task KERNEL(first_task);
extern struct task *this_task KERNEL(this_task);
extern bool has_forked KERNEL(has_forked);
// 0 stands for this one. NULL if there is none.
struct task *task_find(int id) KERNEL(task_find);

static inline int group_of(const struct task *task) {
  touch(task, TASK_GROUP, KERNEL_READS);
  return task->group;
}

// Tells this process's parent.
static inline void task_change_life(enum life life, int status) {
  touch(this_task, TASK_LIFE, KERNEL_WRITES);
  this_task->life = life;
  this_task->status = status;
  this_task->has_news = this_task->is_unannounced = true;
}

extern char __libc_single_threaded;

// threads/records.c, if the program links that

// Before a fork, for the child.
__attribute__((__weak__)) struct thread *__thread_copy_record(void);
// In the child, or with NULL after an exec.
__attribute__((__weak__)) void __thread_become_first(unsigned number, struct thread *copy);

// company.c

// Before another thread or process is started.
void company_begin(void) KERNEL(company_begin);
// Starts a system call, and lets others go first.
void company_enter(void) KERNEL(company_enter);
// As wait_in_company, but no signal ends it.
bool company_wait(enum step_wait reason, const struct moment *end) KERNEL(company_wait);

// fork.c

// At exec and exit. Stops the process's other threads, and lets a parent in vfork go on.
__attribute__((__weak__)) void process_leave_image(bool checks_leaks) KERNEL(process_leave_image);
