// What goes wrong in threads that are not written to be cancelled.
#include <assert.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <tine.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t never = PTHREAD_COND_INITIALIZER;
static sem_t go;
static int stage;

static void *keeps_lock(void *unused) {
  pthread_mutex_lock(&lock);
  while (!stage)
    pthread_cond_wait(&never, &lock);
  return unused;
}

static void *drops_block(void *unused) {
  char *block = malloc(3); // finding: memory-leak
  usleep(1);
  free(block);
  return unused;
}

static void *goes_by_stages(void *unused) {
  for (stage = 1; stage < 3; stage++)
    sem_wait(&go);
  return unused;
}

static void *refuses(void *unused) {
  pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, NULL);
  sem_wait(&go); // finding: deadlock
  return unused;
}

int main(void) {
  void *(*const functions[])(void *) = {keeps_lock, drops_block, goes_by_stages, refuses};
  int way = tine_range(0, 4, "way");
  pthread_t thread;
  sem_init(&go, 0, way == 2 ? 2 : 0);
  pthread_create(&thread, NULL, functions[way], NULL);
  pthread_cancel(thread);
  pthread_join(thread, NULL);
  assert(stage != 1);        // finding: assertion
  assert(stage != 2);        // finding: assertion
  assert(stage != 3);        // finding: assertion
  pthread_mutex_lock(&lock); // finding: deadlock
}
