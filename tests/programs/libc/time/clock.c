// Time passes when it is read and when the program sleeps.
// variants: -O0 | -m32
#include <sys/time.h>
#include <time.h>
#include <tine.h>
#include <unistd.h>

static long long microseconds(void) {
  struct timespec now;
  tine_assert(clock_gettime(CLOCK_MONOTONIC, &now) == 0);
  return now.tv_sec * 1000000LL + now.tv_nsec / 1000;
}

int main(void) {
  long long start = microseconds();
  while (microseconds() == start)
    continue;
  usleep(20000);
  tine_assert(microseconds() - start >= 20000);
  time_t seconds = time(NULL);
  struct timeval now;
  gettimeofday(&now, NULL);
  tine_assert(now.tv_sec >= seconds && localtime(&seconds)->tm_year >= 123);
  return getpid() <= 0;
}
