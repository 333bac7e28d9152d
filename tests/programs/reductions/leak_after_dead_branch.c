// Nothing reads `kept` again but the leak check.
// variants: --enable merge | --enable prune --disable merge --search dfs
#include <stdlib.h>
#include <tine.h>

static void *kept;

int main(void) {
  unsigned char input[24];
  TINE_SYMBOLIC(input);
  kept = malloc(4); // finding: memory-leak
  for (volatile int i = 0, last; i < 24; i++) {
    if (input[i] == 7)
      kept = i == 11 ? NULL : kept;
    last = i;
  }
  return 0;
}
