// A child's checks are on.
#include "../family.h"

int main(void) {
  int length = tine_range(0, 9, "length");
  char *name = malloc(8);
  if (!fork()) {
    name[length] = 0; // finding: out-of-bounds
    _exit(0);
  }
  wait(NULL);
  free(name);
}
