// Each entry to a loop counts afresh, and turns that input does not decide do not count.
// variants: --loop-bound 3 --exact | --loop-bound 3 --enable merge | --loop-bound 3 -O1
#include <tine.h>

int main(void) {
  unsigned char lengths[3];
  TINE_SYMBOLIC(lengths);
  volatile int turns = 0;
  for (int row = 0; row < 100; row++)
    for (int i = 0; row < 3 && i < (lengths[row] & 3); i++)
      turns++;
  return turns;
}
