// Wrappers for system calls, which musl lacks or has otherwise than glibc.
#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <syscall.h>

int statx(int folder, const char *path, int flags, unsigned wanted, void *status) {
  return (int)syscall(SYS_statx, folder, path, flags, wanted, status);
}

int renameat2(int old_folder, const char *old_path, int new_folder, const char *new_path,
              unsigned flags) {
  return (int)syscall(SYS_renameat2, old_folder, old_path, new_folder, new_path, flags);
}

int fcntl64(int descriptor, int command, ...) {
  va_list arguments;
  va_start(arguments, command);
  unsigned long argument = va_arg(arguments, unsigned long);
  va_end(arguments);
  return fcntl(descriptor, command, argument);
}

// musl's would round the address down.
int __mprotect(void *address, size_t length, int protection) {
  return (int)syscall(SYS_mprotect, address, length, protection);
}
weak_alias(__mprotect, mprotect);

int tgkill(int process, int thread, int number) {
  return (int)syscall(SYS_tgkill, process, thread, number);
}

// BSD's masks are the first word of a set.
static int change_mask(int how, int mask) {
  sigset_t set = {{(unsigned)mask}}, old;
  return sigprocmask(how, &set, &old) ? -1 : (int)old.__bits[0];
}

int sigblock(int mask) { return change_mask(SIG_BLOCK, mask); }
int sigsetmask(int mask) { return change_mask(SIG_SETMASK, mask); }

int close_range(unsigned first, unsigned last, int flags) {
  enum { UNSHARES = 2, CLOSES_ON_EXEC = 4, MOST_DESCRIPTORS = 1024 };
  if (first > last || flags & ~(UNSHARES | CLOSES_ON_EXEC))
    return (int)__syscall_ret(-EINVAL);
  for (; first <= last && first < MOST_DESCRIPTORS; first++)
    if (flags & CLOSES_ON_EXEC)
      __syscall(SYS_fcntl, first, F_SETFD, FD_CLOEXEC);
    else
      __syscall(SYS_close, first);
  return 0;
}

void closefrom(int first) { close_range(first < 0 ? 0 : first, ~0U, 0); }

// musl's only fail, since Linux's calls are about one thread where POSIX means a process.
int sched_getscheduler(pid_t id) { return (int)syscall(SYS_sched_getscheduler, id); }

int sched_setscheduler(pid_t id, int policy, const struct sched_param *parameters) {
  return (int)syscall(SYS_sched_setscheduler, id, policy, parameters);
}

int sched_getparam(pid_t id, struct sched_param *parameters) {
  return (int)syscall(SYS_sched_getparam, id, parameters);
}

int sched_setparam(pid_t id, const struct sched_param *parameters) {
  return (int)syscall(SYS_sched_setparam, id, parameters);
}
