// variants: -O0 | -m32
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <time.h>

static pthread_mutex_t lock;
static pthread_cond_t never;

static struct timespec soon(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (struct timespec){time.tv_sec + time.tv_nsec / 990000000,
                           (time.tv_nsec + 10000000) % 1000000000};
}

static int has_passed(struct timespec deadline) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec == deadline.tv_sec ? now.tv_nsec >= deadline.tv_nsec
                                       : now.tv_sec > deadline.tv_sec;
}

int main(void) {
  sem_t empty;
  sem_init(&empty, 0, 0);
  struct timespec deadline = soon();
  assert(pthread_mutex_clocklock(&lock, CLOCK_MONOTONIC, &deadline) == 0);
  assert(pthread_mutex_clocklock(&lock, CLOCK_MONOTONIC, &deadline) == ETIMEDOUT);
  assert(has_passed(deadline));
  deadline = soon();
  assert(pthread_cond_clockwait(&never, &lock, CLOCK_MONOTONIC, &deadline) == ETIMEDOUT);
  assert(has_passed(deadline));
  deadline = soon();
  assert(sem_clockwait(&empty, CLOCK_MONOTONIC, &deadline) == -1 && errno == ETIMEDOUT);
  assert(has_passed(deadline));
  assert(pthread_cond_clockwait(&never, &lock, CLOCK_PROCESS_CPUTIME_ID, &deadline) == EINVAL);
  return 0;
}
