// A path that differs from finished ones only in what it leaves behind is not pruned.
// variants: --search=dfs | --search=bfs | --disable=merge
// options: --max-length 12
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

static int is_armed;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (size != 12)
    return 0;
  if (data[0] == 1 && is_armed)
    abort(); // finding: abort
  if (data[1] == 'a')
    is_armed = 1;
  for (size_t i = 2; i < size; i++)
    if (data[i] == 'b')
      free(malloc(1));
  return 0;
}
