// A variable that is never read again still keeps its block from being a leak, also where compiled
// code is left for the exit. One that is overwritten does not.
// variants: -O0 | --enable=jit
#include <stdlib.h>

static void stop_if(int is_last) {
  if (is_last)
    exit(0);
}

static void *make(int i) { return i == 59999 ? malloc(8) : NULL; }

static void turn(int i) {
  void *held = make(i), *lost = NULL;
  if (i == 59999)
    lost = malloc(16); // finding: memory-leak
  if (i % 2)
    lost = NULL;
  for (int k = 0; k < 3; k++)
    stop_if(i == 59999 && k == 2);
}

int main(void) {
  for (int i = 0;; i++)
    turn(i);
}
