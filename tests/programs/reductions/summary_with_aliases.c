// A summary for two objects says nothing of one object given twice, or of a shorter one.
// options: --enable summaries --disable merge,prune
#include <assert.h>
#include <tine.h>

static int store(unsigned char x, int *first, int *second) {
  first[0] = x > 9 ? 1 : 2;
  second[0] = x & 1 ? 3 : 4;
  second[1] = 0; // finding: out-of-bounds
  return first[0];
}

int main(void) {
  unsigned char input[10];
  TINE_SYMBOLIC(input);
  int a[2] = {0}, b[9] = {0};
  for (int i = 0; i < 8; i++)
    assert(store(input[i], a, b + i) <= 2);
  assert(store(input[8], b, b) != 3); // finding: assertion
  return store(input[9], a, b + 8);
}
