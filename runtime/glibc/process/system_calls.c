// Wrappers for system calls, which glibc has and musl lacks.
#include <fcntl.h>
#include <signal.h>
#include <stdarg.h>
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

// Its number is the same on every architecture.
enum { SYS_CLOSE_RANGE = 436 };

int close_range(unsigned first, unsigned last, int flags) {
  return (int)syscall(SYS_CLOSE_RANGE, first, last, flags);
}

void closefrom(int first) { close_range(first < 0 ? 0 : first, ~0U, 0); }
