// The process's identity, its priority, and its end when libc's exit() is bypassed.
#include "kernel/kernel.h"
#include <pthread_impl.h>
#include <sys/resource.h>

enum { PARENT_ID = 1, LEAST_NICE = -20, MOST_NICE = 19 };

static int niceness;

static long tell_id(long id) {
  __tine_note_fixed("process_ids");
  __tine_unpredictable("it reads a process id");
  return id;
}

static unsigned tell_user(void) {
  __tine_note_fixed("user");
  return USER;
}

static bool is_self(int id) { return (id == 0) | (id == KERNEL_PROCESS_ID); }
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

SYSTEM_CALL(getpid) { return tell_id(KERNEL_PROCESS_ID); }
SYSTEM_CALL(gettid) { return tell_id(__pthread_self()->tid); }
SYSTEM_CALL(getppid) { return tell_id(PARENT_ID); }
SYSTEM_CALL(getpgid) { return is_self((int)a) ? tell_id(KERNEL_PROCESS_ID) : -ESRCH; }
SYSTEM_CALL(getsid) { return is_self((int)a) ? tell_id(PARENT_ID) : -ESRCH; }
SYSTEM_CALL(setpgid) { return !is_self((int)a) ? -ESRCH : is_self((int)b) ? 0 : -EPERM; }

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

SYSTEM_CALL(wait4) { return -ECHILD; }
SYSTEM_CALL(exit) { __tine_exit((int)a, 0); }

SYSTEM_CALL(succeed) { return 0; }
SYSTEM_CALL(refuse) { return -EPERM; }
#if __SIZEOF_LONG__ == 4
SYSTEM_CALL(absent) { return -ENOSYS; }
#endif
