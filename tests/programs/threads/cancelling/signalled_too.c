// A worker that is signalled and then cancelled may leave its job undone.
#include <assert.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t posted = PTHREAD_COND_INITIALIZER;
static int jobs;

static void unlock(void *mutex) { pthread_mutex_unlock(mutex); }

static void *work(void *unused) {
  pthread_mutex_lock(&lock);
  pthread_cleanup_push(unlock, &lock);
  for (;; jobs--)
    while (!jobs)
      pthread_cond_wait(&posted, &lock);
  pthread_cleanup_pop(1);
  return unused;
}

int main(void) {
  pthread_t worker;
  pthread_create(&worker, NULL, work, NULL);
  pthread_mutex_lock(&lock);
  jobs++;
  pthread_cond_signal(&posted);
  pthread_mutex_unlock(&lock);
  pthread_cancel(worker);
  pthread_join(worker, NULL);
  assert(!jobs); // finding: assertion
}
