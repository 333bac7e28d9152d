// Only the tenth turn drops the last pointer to the block.
#include <stdlib.h>
#include <tine.h>

int main(void) {
  char *block = malloc(1); // finding: memory-leak
  for (unsigned turn = 0; tine_int("more"); turn++) {
    tine_invariant(1);
    if (turn == 9)
      block = NULL;
  }
  free(block);
  return 0;
}
