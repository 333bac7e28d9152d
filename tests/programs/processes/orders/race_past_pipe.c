// A pipe orders only what came before the write.
#include "../family.h"

static int ends[2], answer;

static void *work(void *unused) {
  write(ends[1], "", 1);
  answer = 42; // finding: data-race
  return unused;
}

int main(void) {
  pthread_t thread;
  char c;
  pipe(ends);
  pthread_create(&thread, NULL, work, NULL);
  read(ends[0], &c, 1);
  int seen = answer;
  pthread_join(thread, NULL);
  return seen;
}
