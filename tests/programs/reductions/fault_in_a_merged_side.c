// Each fault is in one side, and happens only under that side's own condition.
// variants: --enable merge | --enable summaries | --enable merge -m32
#include <tine.h>

static int share(int total, unsigned char parts, unsigned char kind) {
  if (kind == 1)
    return total / parts; // finding: division-by-zero
  if (parts)
    return total / parts;
  return 0;
}

int main(void) {
  unsigned char parts[30], kinds[30];
  TINE_SYMBOLIC(parts);
  TINE_SYMBOLIC(kinds);
  int last = 0;
  for (int i = 0; i < 30; i++) {
    tine_assume(i == 20 || kinds[i] != 1);
    last = share(100, parts[i], kinds[i]);
  }
  return last;
}
