#include <tine.h>
int main(void) {
  unsigned char b[6];
  volatile int n = 0;
  TINE_SYMBOLIC(b);
  for (int i = 0; i < 6; i++)
    n = b[i] > 9 ? 2 * n + 1 : 2 * n;
  tine_assert(n != 42);
}
