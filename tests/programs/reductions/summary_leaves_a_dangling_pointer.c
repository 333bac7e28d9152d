// The local of a summarised call is not that of the next call.
// options: --enable summaries --disable merge,prune
#include <tine.h>

static int *last;

static int visit(unsigned char x, int looks) {
  int local = 0;
  if (x > 9)
    local = 1;
  int seen = looks ? *last : 0; // finding: use-after-return
  last = &local;
  return seen + local;
}

int main(void) {
  unsigned char input[8];
  TINE_SYMBOLIC(input);
  int sum = 0;
  for (int i = 0; i < 7; i++) {
    last = 0;
    sum += visit(input[i], 0);
  }
  return visit(input[7], 1) == sum;
}
