// A machine may refuse what Tine grants, and replay must not call that a contradiction.
#include <stdlib.h>

int main(void) {
  char *volatile block = malloc(1000000000000);
  int is_refused = !block;
  free(block);
  return is_refused;
}
