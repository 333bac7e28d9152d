// With --fail-allocations, each allocation may also fail.
// options: --fail-allocations
// paths: 4
#include <stdlib.h>
#include <string.h>

int main(void) {
  char *checked = malloc(4); // finding: memory-leak
  if (!checked)
    return 1;
  char *copy = strdup("text");
  if (!copy)
    return 2;
  int *unchecked = calloc(1, sizeof *unchecked);
  *unchecked = 1; // finding: null-dereference
  free(checked), free(copy), free(unchecked);
  return 0;
}
