// A use after the end of a life is flipped with that end, and so leads to the race before it.
#include <pthread.h>

static int seen;

static void *note(void *number) {
  seen = *(int *)number; // finding: use-after-return, data-race
  return NULL;
}

int main(void) {
  pthread_t thread;
  for (int i = 0; i < 1; i++)
    pthread_create(&thread, NULL, note, &i);
  return pthread_join(thread, NULL);
}
