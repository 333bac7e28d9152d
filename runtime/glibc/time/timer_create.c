// musl's would link its thread for SIGEV_THREAD.
#include <signal.h>
#include <stdint.h>
#include <syscall.h>
#include <time.h>

int timer_create(clockid_t clock, struct sigevent *restrict event, timer_t *restrict result) {
  int number;
  if (syscall(SYS_timer_create, clock, event, &number) < 0)
    return -1;
  *result = (timer_t)(intptr_t)number;
  return 0;
}
