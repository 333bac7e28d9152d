// What the kernel lacks ends its path by name, and the verdict is no longer "safe".
// variants: -O0 | -m32
// verdict: unknown
// incomplete: undefined-function unsupported
// stderr: the system call unshare
// stderr: missing_function
// replay: no
#define _GNU_SOURCE
#include <sched.h>
#include <tine.h>

int missing_function(void);

int main(void) {
  switch (tine_range(0, 3, "choice")) {
  case 0: return unshare(0) < 0;
  case 1: return missing_function();
  default: return 0;
  }
}
