// A thread overruns the small stack that it was given.
#include <pthread.h>
#include <string.h>
static void *work(void *a) { // finding: stack-overflow
  char b[1 << 20];
  memset(b, 1, sizeof b);
  return a;
}
int main(void) {
  pthread_attr_t at;
  pthread_t t;
  pthread_attr_init(&at);
  pthread_attr_setstacksize(&at, 64 << 10);
  pthread_create(&t, &at, work, 0);
  return pthread_join(t, 0);
}
