// What came before a write to a pipe is ordered before its reader. What follows the write is not.
#include <assert.h>
#include <fcntl.h>
#include <pthread.h>
#include <unistd.h>

static int ends[2], before, after;

static void *tell(void *unused) {
  before = 1;
  write(ends[1], "x", 1);
  after = 1;
  return unused;
}

static void *listen_once(void *unused) {
  char byte;
  if (read(ends[0], &byte, 1) == 1) {
    assert(before);
    after = 2; // finding: data-race
  }
  return unused;
}

int main(void) {
  pthread_t first, second;
  pipe(ends);
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  pthread_create(&first, NULL, tell, NULL);
  pthread_create(&second, NULL, listen_once, NULL);
  pthread_join(first, NULL);
  pthread_join(second, NULL);
  return 0;
}
