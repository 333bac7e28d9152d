// Two locks are taken in both orders, but a third lock, and then a join, keep that from
// deadlocking.
#include <pthread.h>

static pthread_mutex_t gate, locks[2];

static void take_both(long first) {
  pthread_mutex_lock(&locks[first]);
  pthread_mutex_lock(&locks[!first]);
  pthread_mutex_unlock(&locks[!first]);
  pthread_mutex_unlock(&locks[first]);
}

static void *through_gate(void *first) {
  pthread_mutex_lock(&gate);
  take_both((long)first);
  pthread_mutex_unlock(&gate);
  return NULL;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, through_gate, (void *)1);
  through_gate(NULL);
  pthread_join(thread, NULL);
  take_both(0);
  return 0;
}
