// The sides differ only in what they say of an input that is linked to a later one.
// options: --enable prune --disable merge --search dfs
#include <assert.h>
#include <tine.h>

int main(void) {
  unsigned char input[3];
  TINE_SYMBOLIC(input);
  tine_assume(input[0] == input[2]);
  volatile int side = 0;
  for (int i = 0; i < 2; i++)
    if (input[i] < 100)
      side = 1;
  assert(input[2] != 200); // finding: assertion
  return 0;
}
