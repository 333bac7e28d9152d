// What the kernel lacks ends its path by name, and the verdict is no longer "safe".
// variants: -O0 | -m32
// verdict: unknown
// incomplete: unsupported
// stderr: the system call open
// stderr: pthread_create
// replay: no
#include <pthread.h>
#include <stdio.h>
#include <tine.h>

static void *work(void *argument) { return argument; }

int main(void) {
  pthread_t thread;
  switch (tine_range(0, 3, "choice")) {
  case 0: return fopen("file", "r") != NULL;
  case 1: return pthread_create(&thread, NULL, work, NULL);
  default: return 0;
  }
}
