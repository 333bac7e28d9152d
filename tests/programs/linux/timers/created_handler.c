// A timer of timer_create's interrupts too, and its handler follows the timer's pointer.
#include <signal.h>
#include <time.h>

struct log {
  volatile int count;
  int entries[2];
};

static void note(int number, siginfo_t *information, void *context) {
  struct log *log = information->si_value.sival_ptr;
  if (log->count < 2)
    log->count++;
}

int main(void) {
  static struct log log;
  timer_t timer;
  sigaction(SIGRTMIN, &(struct sigaction){.sa_sigaction = note, .sa_flags = SA_SIGINFO}, 0);
  struct sigevent event = {
      .sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN, .sigev_value.sival_ptr = &log};
  timer_create(CLOCK_REALTIME, &event, &timer);
  timer_settime(timer, 0, &(struct itimerspec){{1, 0}, {1, 0}}, 0);
  if (log.count < 2)
    log.entries[log.count] = 1; // finding: out-of-bounds
  return timer_delete(timer);
}
