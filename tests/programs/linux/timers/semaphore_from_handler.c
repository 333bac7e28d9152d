// An alarm ends a wait for a semaphore. The handler's rounding mode ends with the handler.
#include <assert.h>
#include <fenv.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

static sem_t rung;

static void ring(int signal) {
  (void)signal;
  fesetround(FE_UPWARD);
  sem_post(&rung);
}

int main(void) {
  sem_init(&rung, 0, 0);
  signal(SIGALRM, ring);
  alarm(1);
  while (sem_wait(&rung))
    continue;
  assert(fegetround() == FE_TONEAREST);
}
