#include <pthread.h>
static int count;
static void *add(void *unused) {
  count++;
  return unused;
}
int main(void) {
  pthread_t thread;
  pthread_create(&thread, NULL, add, NULL);
  count++;
  pthread_join(thread, NULL);
}
