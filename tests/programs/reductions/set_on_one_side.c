// variants: --enable merge | --enable prune --disable merge
#include <tine.h>

int main(void) {
  int x = tine_int("x"), sure, unsure;
  if (x > 5)
    sure = unsure = x & 1;
  if (x > 7 && sure)
    return 1;
  if (x > 3 && unsure) // finding: uninitialised-read
    return 2;
  return 0;
}
