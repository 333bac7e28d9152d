// The wait can time out any number of times, each with a later deadline. The search still ends.
// verdict: unknown
// incomplete: unsupported
#include <pthread.h>
#include <time.h>

static pthread_mutex_t lock;
static pthread_cond_t changed;
static int is_done;

static void *wait_for_it(void *unused) {
  pthread_mutex_lock(&lock);
  while (!is_done) {
    struct timespec deadline;
    clock_gettime(CLOCK_REALTIME, &deadline);
    deadline.tv_sec++;
    pthread_cond_timedwait(&changed, &lock, &deadline);
  }
  pthread_mutex_unlock(&lock);
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, wait_for_it, NULL);
  pthread_mutex_lock(&lock);
  is_done = 1;
  pthread_cond_signal(&changed);
  pthread_mutex_unlock(&lock);
  return pthread_join(thread, NULL);
}
