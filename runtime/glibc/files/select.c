// select, which on Linux stores the time that is left.
#include <errno.h>
#include <limits.h>
#include <stddef.h>
#include <sys/select.h>
#include <syscall.h>

int select(int count, fd_set *reading, fd_set *writing, fd_set *others, struct timeval *timeout) {
  long left[2];
  if (timeout) {
    if ((timeout->tv_sec < 0) | (timeout->tv_usec < 0))
      return (int)__syscall_ret(-EINVAL);
    left[0] = timeout->tv_sec < LONG_MAX ? (long)timeout->tv_sec : LONG_MAX;
    left[1] = (long)timeout->tv_usec;
  }
  int result = (int)syscall(SYS_select, count, reading, writing, others, timeout ? left : NULL);
  if (timeout)
    *timeout = (struct timeval){left[0], left[1]};
  return result;
}
