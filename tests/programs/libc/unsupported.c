// What the kernel lacks ends its path by name, and the verdict is no longer "safe".
// variants: -O0 | -m32
// verdict: unknown
// incomplete: undefined-function unsupported
// stderr: the system call setsid
// stderr: pthread_cancel
// replay: no
#include <pthread.h>
#include <tine.h>
#include <unistd.h>

int main(void) {
  switch (tine_range(0, 3, "choice")) {
  case 0: return setsid() < 0;
  case 1: return pthread_cancel(pthread_self());
  default: return 0;
  }
}
