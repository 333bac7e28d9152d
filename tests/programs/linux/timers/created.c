// timer_create and timerfd, as Linux has them.
// variants: -O0 | -m32
#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/timerfd.h>
#include <time.h>
#include <unistd.h>

int main(void) {
  sigset_t set;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  sigprocmask(SIG_BLOCK, &set, 0);
  timer_t timers[2];
  for (int i = 0; i < 2; i++) {
    struct sigevent event = {
        .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGUSR1, .sigev_value.sival_int = 40 + i};
    printf("%d\n", timer_create(CLOCK_MONOTONIC, &event, &timers[i]));
  }
  timer_settime(timers[0], 0, &(struct itimerspec){{7, 0}, {100, 0}}, 0);
  timer_settime(timers[1], 0, &(struct itimerspec){.it_value = {0, 1000000}}, 0);
  siginfo_t information;
  sigwaitinfo(&set, &information);
  printf("%d %d\n", information.si_value.sival_int, information.si_code == SI_TIMER);
  struct itimerspec left;
  timer_gettime(timers[0], &left);
  printf("%ld %d\n", (long)left.it_interval.tv_sec, left.it_value.tv_sec > 50);
  printf("%d\n", timer_delete(timers[0]));
  printf("%d\n", timer_gettime(timers[0], &left) && errno == EINVAL);

  uint64_t count;
  int descriptor = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
  printf("%d\n", read(descriptor, &count, sizeof count) < 0 && errno == EAGAIN);
  timerfd_settime(descriptor, 0, &(struct itimerspec){{0, 1000}, {0, 1000000}}, 0);
  printf("%d\n", poll(&(struct pollfd){descriptor, POLLIN}, 1, -1));
  usleep(5000);
  printf("%d\n", read(descriptor, &count, sizeof count) == sizeof count && count > 4000);
  return close(descriptor);
}
