// A thread that waits in the kernel is cancelled there, unless the call is no cancellation point.
#include <assert.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/file.h>
#include <tine.h>
#include <unistd.h>

static int way, ends[2], file, has_lock;

static void close_stream(void *stream) { fclose(stream); }

static void read_line(void) {
  FILE *stream = fdopen(ends[0], "r");
  pthread_cleanup_push(close_stream, stream);
  fgets((char[8]){0}, 8, stream);
  pthread_cleanup_pop(1);
}

static void *work(void *unused) {
  switch (way) {
  case 0: read(ends[0], &(char){0}, 1); break;
  case 1: poll(&(struct pollfd){ends[0], POLLIN, 0}, 1, 5000); break;
  case 2: read_line(); break;
  case 3: pause(); break;
  default: has_lock = flock(file, LOCK_EX) == 0; pthread_exit(PTHREAD_CANCELED);
  }
  return unused;
}

int main(void) {
  way = tine_range(0, 5, "way");
  pipe(ends);
  int holder = open("lock", O_RDWR | O_CREAT, 0600);
  file = open("lock", O_RDWR);
  flock(holder, LOCK_EX);
  pthread_t thread;
  void *result;
  pthread_create(&thread, NULL, work, NULL);
  usleep(1);
  pthread_cancel(thread);
  close(holder);
  pthread_join(thread, &result);
  assert(result == PTHREAD_CANCELED && has_lock == (way == 4));
}
