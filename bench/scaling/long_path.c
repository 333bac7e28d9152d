// One long path over independent bytes. Each byte can also leave it, which ends a short path.
#include <klee/klee.h>

static unsigned char in[SIZE];

int main(void) {
  klee_make_symbolic(in, sizeof in, "in");
  for (unsigned i = 0; i < sizeof in; i++)
    if (in[i] != 'a' + i % 26)
      return 1;
  return 0;
}
