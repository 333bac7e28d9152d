// What the kernel lacks ends its path by name, and the verdict is no longer "safe".
// variants: -O0 | -m32
// verdict: unknown
// incomplete: unsupported
// stderr: the system call setsid
// stderr: pthread_create
// replay: no
#include <pthread.h>
#include <tine.h>
#include <unistd.h>

static void *work(void *argument) { return argument; }

int main(void) {
  pthread_t thread;
  switch (tine_range(0, 3, "choice")) {
  case 0: return setsid() < 0;
  case 1: return pthread_create(&thread, NULL, work, NULL);
  default: return 0;
  }
}
