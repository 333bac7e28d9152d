// The process's identity, its group and session, its priority, and its end when libc's exit() is
// bypassed.
#include "kernel/process/tasks.h"
#include <pthread_impl.h>
#include <sys/resource.h>

enum { PARENT_ID = 1, LEAST_NICE = -20, MOST_NICE = 19 };

UNTRACKED struct task first_task = {
    .id = KERNEL_PROCESS_ID, .group = KERNEL_PROCESS_ID, .session = PARENT_ID};
KEPT struct task *this_task = &first_task;
KEPT bool has_forked;
KEPT static int niceness;

struct task *task_find(int id) {
  if (fork_on((id == 0) | (id == this_task->id)))
    return this_task;
  struct task *task = &first_task;
  while (task && task->id != id)
    task = task->next;
  return task;
}

static long tell_id(long id) {
  __tine_note_fixed("process_ids");
  __tine_unpredictable("it reads a process id");
  return id;
}

static unsigned tell_user(void) {
  __tine_note_fixed("user");
  return USER;
}

static bool is_self(int id) { return (id == 0) | (id == this_task->id); }
// The user and the group have one number, and cannot change it.
static bool is_kept(unsigned id) { return (id == USER) | (id == -1U); }

static long check_priority_target(int kind, int id) {
  if ((unsigned)kind > PRIO_USER)
    return -EINVAL;
  if (fork_on(kind == PRIO_USER ? (id == 0) | (id == USER) : is_self(id)))
    return 0;
  __tine_unpredictable("it names another process");
  return -ESRCH;
}

static bool has_group(int group, int session) {
  for (const struct task *task = &first_task; task; task = task->next)
    if (group_of(task) == group && task->session == session)
      return true;
  return false;
}

static long join_group(struct task *task, int group) {
  if (group < 0)
    return -EINVAL;
  if (!task || (task != this_task && task->parent != this_task))
    return -ESRCH;
  touch(task, TASK_IMAGE, KERNEL_READS);
  if (task != this_task && task->has_run_exec)
    return -EACCES;
  group = group ? group : task->id;
  if (group_of(task) == group && task->session != task->id)
    return 0;
  if (task->session == task->id || task->session != this_task->session ||
      (group != task->id && !has_group(group, task->session)))
    return -EPERM;
  touch(task, TASK_GROUP, KERNEL_WRITES);
  task->group = (int)__tine_split(group);
  return 0;
}

// A shell makes each command the leader of a group, and a script does not.
static long start_session(void) {
  if (this_task == &first_task)
    __tine_unpredictable("it depends on whether it leads its process group");
  if (has_group(this_task->id, this_task->session))
    return -EPERM;
  touch(this_task, TASK_GROUP, KERNEL_WRITES);
  return this_task->group = this_task->session = this_task->id;
}

static long tell_group(const struct task *task, bool wants_session) {
  if (!task)
    return -ESRCH;
  int group = group_of(task);
  return tell_id(wants_session ? task->session : group);
}

SYSTEM_CALL(getpid) { return tell_id(this_task->id); }
SYSTEM_CALL(gettid) {
  int own = __pthread_self()->tid;
  return tell_id(own == KERNEL_PROCESS_ID ? this_task->id : own);
}
SYSTEM_CALL(getppid) {
  touch(this_task, TASK_PARENT, KERNEL_READS);
  return tell_id(this_task->parent ? this_task->parent->id : PARENT_ID);
}
SYSTEM_CALL(getpgid) { return tell_group(task_find((int)a), false); }
SYSTEM_CALL(getpgrp) { return tell_group(this_task, false); }
SYSTEM_CALL(getsid) { return tell_group(task_find((int)a), true); }
SYSTEM_CALL(setpgid) { return join_group(task_find((int)a), (int)b); }
SYSTEM_CALL(setsid) { return start_session(); }

SYSTEM_CALL(getuid) { return tell_user(); }
SYSTEM_CALL(getgroups) { return (int)a < 0 ? -EINVAL : 0; }
SYSTEM_CALL(setuid) { return (unsigned)a == USER ? 0 : (unsigned)a == -1U ? -EINVAL : -EPERM; }
SYSTEM_CALL(setreuid) { return is_kept(a) && is_kept(b) ? 0 : -EPERM; }
SYSTEM_CALL(setresuid) { return is_kept(a) && is_kept(b) && is_kept(c) ? 0 : -EPERM; }

SYSTEM_CALL(getresuid) {
  *(unsigned *)a = *(unsigned *)b = *(unsigned *)c = tell_user();
  return 0;
}

// The result is offset, so that it is never negative.
SYSTEM_CALL(getpriority) {
  long error = check_priority_target((int)a, (int)b);
  return error ? error : MOST_NICE + 1 - niceness;
}

SYSTEM_CALL(setpriority) {
  long error = check_priority_target((int)a, (int)b);
  int wanted = (int)c < LEAST_NICE ? LEAST_NICE : (int)c > MOST_NICE ? MOST_NICE : (int)c;
  if (error || fork_on(wanted < niceness))
    return error ? error : -EACCES;
  niceness = wanted;
  return 0;
}

SYSTEM_CALL(exit) { process_exit((int)a, 0, false); }

SYSTEM_CALL(succeed) { return 0; }
SYSTEM_CALL(refuse) { return -EPERM; }
SYSTEM_CALL(absent) { return -ENOSYS; }
