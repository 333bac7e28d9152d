// The usual ways of waiting for a timer, or of giving up at one, are all safe.
#include <assert.h>
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/time.h>
#include <tine.h>
#include <unistd.h>

static atomic_int ticks;
static sigjmp_buf timed_out;

static void tick(int number) { ticks++; }
static void jump(int number) { siglongjmp(timed_out, 1); }
static void quit(int number) { _exit(3); }

static void start(void (*handler)(int), int which, long interval) {
  sigaction(which == ITIMER_REAL ? SIGALRM : SIGVTALRM, &(struct sigaction){.sa_handler = handler},
            0);
  setitimer(which, &(struct itimerval){{0, interval}, {0, 20000}}, 0);
}

int main(void) {
  int ends[2];
  switch (tine_range(0, 7, "way")) {
  case 0:
    start(tick, ITIMER_REAL, 0);
    while (!ticks)
      pause();
    break;
  case 1:
    start(tick, ITIMER_REAL, 1000);
    while (ticks < 10) {
    }
    break;
  case 2:
    assert(pipe(ends) == 0);
    start(tick, ITIMER_REAL, 0);
    assert(read(ends[0], ends, 1) == -1 && errno == EINTR && ticks == 1);
    break;
  case 3:
    if (sigsetjmp(timed_out, 1))
      break;
    start(jump, ITIMER_REAL, 0);
    for (;;) {
    }
  case 4:
    signal(SIGALRM, quit);
    alarm(1);
    for (;;) {
    }
  case 5:
    start(tick, ITIMER_VIRTUAL, 0);
    while (!ticks) {
    }
    break;
  case 6: start(tick, ITIMER_REAL, 0); assert(sleep(2) && ticks);
  }
  return 0;
}
