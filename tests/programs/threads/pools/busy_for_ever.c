// A state that comes round again does not stand for its own future, so this is not proved.
// options: --enable=state-cache --max-instructions=200000
// verdict: unknown
// incomplete: max-instructions
#include <pthread.h>

static pthread_mutex_t lock;
static int flag;

static void *toggle(void *unused) {
  for (;;) {
    pthread_mutex_lock(&lock);
    flag = !flag;
    pthread_mutex_unlock(&lock);
  }
  return unused;
}

int main(void) {
  pthread_t threads[2];
  for (int i = 0; i < 2; i++)
    pthread_create(&threads[i], NULL, toggle, NULL);
  return pthread_join(threads[0], NULL);
}
