// A state that comes round again does not stand for its own future, so this is not proved.
// options: --enable=state-cache --max-instructions=200000
// verdict: unknown
// incomplete: max-instructions
#include <pthread.h>

static pthread_mutex_t lock;
static int flag, stop;

static void *toggle(void *unused) {
  for (int stops = 0; !stops;) {
    pthread_mutex_lock(&lock);
    flag = !flag;
    stops = stop;
    pthread_mutex_unlock(&lock);
  }
  return unused;
}

int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, toggle, NULL);
  pthread_mutex_lock(&lock);
  stop = 1;
  pthread_mutex_unlock(&lock);
  return pthread_join(thread, NULL);
}
