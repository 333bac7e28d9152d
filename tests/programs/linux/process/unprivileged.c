// Calls that do little, or fail, for a user without privileges.
// variants: -O0 | -m32
#include "../observe.h"
#include <pthread.h>
#include <sched.h>
#include <sys/xattr.h>
#include <time.h>

int main(void) {
  int file = open("file", O_RDWR | O_CREAT, 0600), ends[2];
  symlink("file", "link");
  SEE(setxattr("missing", "user.a", "b", 1, 0));
  SEE(setxattr("file", "trusted.a", "b", 1, 0));
  SEE(fsetxattr(file, "unknown.a", "b", 1, 0));
  SEE(fsetxattr(file, "user.a", "b", 1, 8));
  SEE(lsetxattr("link", "user.a", "b", 1, 0));
  SEE(removexattr("file", ""));
  SEE(fremovexattr(99, "user.a"));

  pipe(ends);
  write(ends[1], "abc", 3);
  SEE(splice(ends[0], NULL, file, NULL, 2, 0));
  SEE(splice(file, &(loff_t){1}, ends[1], NULL, 9, 0));
  SEE(splice(file, NULL, file, NULL, 1, 0));
  SEE(splice(ends[0], &(loff_t){0}, file, NULL, 1, 0));
  read_some(ends[0], 9);
  SEE(close_range(ends[0], ends[0], CLOSE_RANGE_CLOEXEC));
  SEE(fcntl(ends[0], F_GETFD));
  closefrom(ends[0]);
  SEE(fcntl(ends[1], F_GETFD));
  SEE(sync_file_range(file, 0, 0, 0));

  struct sched_param parameters = {.sched_priority = 5};
  SEE(sched_get_priority_min(SCHED_FIFO) + sched_get_priority_max(SCHED_RR));
  SEE(sched_get_priority_max(77));
  SEE(sched_setscheduler(0, SCHED_FIFO, &parameters));
  SEE(sched_setparam(0, &parameters));
  SEE(sched_getparam(0, &parameters) + parameters.sched_priority);
  SEE(pthread_setschedparam(pthread_self(), SCHED_BATCH, &parameters));
  SEE(sched_getscheduler(0));
  SEE(acct("file"));

  clockid_t clock;
  SEE(clock_getcpuclockid(0, &clock) + clock_getres(clock, NULL));
  SEE(pthread_getcpuclockid(pthread_self(), &clock) + clock_getres(clock, NULL));
}
