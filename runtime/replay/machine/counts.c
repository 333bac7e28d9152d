// For `tine replay --gcov`: a program that is about to be stopped at the time limit, such as a
// server, first does what exit does, which writes its counts.
#include "replay/protocol.h"

#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { MILLISECOND = 1000000 };

static volatile sig_atomic_t is_late;

// NOLINTNEXTLINE(bugprone-signal-handler,cert-sig30-c): at worst it hangs, as it would anyway
static void write_counts(int number) { exit(is_late = number); }

__attribute__((constructor)) static void set_timer(void) {
  const char *given = getenv(REPLAY_COUNTS_DUE);
  long milliseconds = given ? strtol(given, NULL, 10) : 0;
  unsetenv(REPLAY_COUNTS_DUE);
  timer_t timer;
  struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMAX};
  struct itimerspec due = {.it_value = {milliseconds / 1000, milliseconds % 1000 * MILLISECOND}};
  if (milliseconds &&
      sigaction(SIGRTMAX, &(struct sigaction){.sa_handler = write_counts}, NULL) == 0 &&
      timer_create(CLOCK_MONOTONIC, &event, &timer) == 0)
    timer_settime(timer, 0, &due, NULL);
}

// This comes after the program's own. It must still be seen not to end.
__attribute__((destructor)) static void wait_to_be_stopped(void) {
  while (is_late)
    pause();
}
