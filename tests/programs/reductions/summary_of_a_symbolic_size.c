// What bounded a block's size on one path says nothing on another.
// options: --enable summaries --disable merge,prune --search dfs
#include <stdlib.h>
#include <tine.h>

static int pick(const char *block, unsigned char index, unsigned char x) {
  int value = block[index]; // finding: out-of-bounds
  if (x > 9)
    value++;
  return value;
}

int main(void) {
  unsigned char input[8], extra;
  TINE_SYMBOLIC(input);
  TINE_SYMBOLIC(extra);
  int sum = 0;
  if (extra > 4) {
    char fixed[12] = {0};
    return pick(fixed, input[0] % 13, input[1]);
  }
  char *block = calloc(8 + extra, 1);
  for (int i = 1; i < 8; i++)
    sum += pick(block, input[0] & 7, input[i]);
  free(block);
  return sum == 3;
}
