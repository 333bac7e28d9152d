// State that the first call sets up needs one more call, on one path, wherever its block lies.
// options: --exact
// paths: 5
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static char *table;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size && data[0] == 'a')
    free(malloc(1));
  if (!table)
    table = calloc(300, 1);
  return table[0];
}
