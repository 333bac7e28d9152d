// The address of a thread-local variable tells identical threads apart.
// options: --enable=symmetry,state-cache
// replay: no
#include <assert.h>
#include <pthread.h>
#include <stdint.h>
pthread_mutex_t m = PTHREAD_MUTEX_INITIALIZER;
_Thread_local int x;
uintptr_t id[3];
int n, k;
void *w(void *a) {
  x = 1;
  pthread_mutex_lock(&m);
  k++;
  pthread_mutex_unlock(&m);
  pthread_mutex_lock(&m);
  k++;
  pthread_mutex_unlock(&m);
  pthread_mutex_lock(&m);
  id[n++] = (uintptr_t)&x / 4;
  pthread_mutex_unlock(&m);
  return 0;
}
int main(void) {
  pthread_t t[3];
  for (int i = 0; i < 3; i++)
    pthread_create(t + i, 0, w, 0);
  for (int i = 0; i < 3; i++)
    pthread_join(t[i], 0);
  assert(!(id[0] > id[1] && id[1] > id[2])); // finding: assertion
}
