// Handlers, masks, the alarm, and death by a signal.
// variants: -O0 | -O2 | -m32
// paths: 1
#include "../observe.h"
#include <setjmp.h>
#include <signal.h>
#include <sys/time.h>

static sigjmp_buf back;

static int is_blocked(int number) {
  sigset_t set;
  sigprocmask(SIG_BLOCK, NULL, &set);
  return sigismember(&set, number);
}

static void note(int number) { printf("caught %d, blocked %d\n", number, is_blocked(number)); }
static void jump(int number) { siglongjmp(back, number); }

static void note_details(int number, siginfo_t *details, void *context) {
  printf("caught %d, code %d, context %d\n", number, details->si_code, context != NULL);
}

int main(void) {
  signal(SIGUSR1, note);
  sigaction(
      SIGUSR2,
      &(struct sigaction){.sa_sigaction = note_details, .sa_flags = SA_SIGINFO | SA_RESETHAND},
      NULL);
  SEE(raise(SIGUSR1));
  SEE(raise(SIGCHLD));
  SEE(sigaction(SIGKILL, &(struct sigaction){.sa_handler = note}, NULL));

  sigset_t set, pending;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  sigaddset(&set, SIGUSR2);
  sigprocmask(SIG_BLOCK, &set, NULL);
  raise(SIGUSR1);
  SEE(sigtimedwait(&set, NULL, &(struct timespec){0, 0}));
  SEE(sigtimedwait(&set, NULL, &(struct timespec){0, 0}));
  raise(SIGUSR1);
  raise(SIGUSR1);
  raise(SIGUSR2);
  sigpending(&pending);
  SEE(sigismember(&pending, SIGUSR2));
  sigprocmask(SIG_UNBLOCK, &set, NULL);
  SEE(signal(SIGUSR2, jump) == SIG_DFL);

  if (!sigsetjmp(back, 1))
    raise(SIGUSR2);
  SEE(is_blocked(SIGUSR2));
  if (!sigsetjmp(back, 0))
    raise(SIGUSR2);
  SEE(is_blocked(SIGUSR2));

  int ends[2];
  SEE(pipe(ends));
  sigaction(SIGALRM, &(struct sigaction){.sa_handler = note}, NULL);
  SEE(alarm(100));
  SEE(alarm(0));
  setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 300000}, NULL);
  read_some(ends[0], 1);
  fflush(stdout);
  puts("this is lost");
  return raise(SIGTERM);
}
