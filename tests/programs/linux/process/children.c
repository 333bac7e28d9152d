// What needs another process loses its path, by name.
// verdict: unknown
// incomplete: unsupported
// stderr: the system call fork
// stderr: running another program
// stderr: system
// stderr: waiting for what only another process could do
// replay: no
#include <stdlib.h>
#include <tine.h>
#include <unistd.h>

int main(void) {
  switch (tine_range(0, 4, "choice")) {
  case 0: return fork();
  case 1: return execlp("ls", "ls", (char *)NULL);
  case 2: return system("true");
  default: return pause();
  }
}
