// What builtins, attributes and variable-length arrays require of their operands.
// variants: -O0 | -m32
// options: --cflag=-w
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

__attribute__((nonnull)) static int is_there(const int *pointer) { return pointer != NULL; }

__attribute__((returns_nonnull)) static int *find(int *table, int n) {
  return n ? table : NULL; // finding: invalid-value
}

int main(void) {
  int n = tine_range(0, 3, "n"), table[4], *none = NULL;
  volatile long sink = 0;
  struct {
    bool is_on;
  } given, copied;
  switch (tine_range(0, 10, "choice")) {
  case 0: sink = __builtin_ctzll((unsigned)n); break; // finding: invalid-builtin
  case 1: __builtin_assume(n < 2); break;             // finding: invalid-builtin
  case 2: {
    int array[n - 1 - n % 2]; // finding: invalid-vla-size
    sink = sizeof array;
    break;
  }
  case 3: sink = is_there(n ? table : NULL); break; // finding: invalid-value
  case 4: sink = find(table, n) == table; break;
  case 5:
    memset(&copied, n + 1, sizeof copied);
    sink = copied.is_on; // finding: invalid-value
    break;
  case 6:
    TINE_SYMBOLIC(given);
    sink = given.is_on;
    break;
  case 7: sink = __builtin_constant_p(*none + 10 / n); break;
  default:
    printf("%d %d %zu %zu\n", __builtin_ffs(n), __builtin_clzg((unsigned)n, 32),
           __builtin_dynamic_object_size(table + n, 0), __builtin_object_size(table + 1, 0));
  }
  return 0;
}
