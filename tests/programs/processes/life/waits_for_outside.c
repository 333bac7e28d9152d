// A wait that only something outside the program could end loses its path, and is no deadlock.
// verdict: unknown
// incomplete: unsupported
// stderr: waiting for what only another program could do
// replay: no
#include "../family.h"

int main(void) {
  if (tine_range(0, 2, "forks") && fork())
    return wait(NULL);
  return pause();
}
