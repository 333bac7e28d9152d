#include <tine.h>

int main(void) {
  for (int i = tine_int("i"); i < 100; i++)
    tine_invariant(i >= 0); // finding: invariant
  return 0;
}
