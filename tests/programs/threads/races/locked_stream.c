// flockfile orders the threads that take it, even on stdout.
#include <assert.h>
#include <pthread.h>
#include <stdio.h>

static int lines;

static void *print(void *unused) {
  flockfile(stdout);
  printf("%d\n", ++lines);
  funlockfile(stdout);
  return unused;
}

int main(void) {
  pthread_t first, second;
  pthread_create(&first, NULL, print, NULL);
  pthread_create(&second, NULL, print, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  assert(lines == 2);
  return 0;
}
