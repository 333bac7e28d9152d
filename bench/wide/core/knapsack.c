// Every subset of four items of symbolic weight, against a symbolic capacity.
#include <klee/klee.h>
int main(void) {
  unsigned short weight[4], capacity;
  int fits = 0;
  klee_make_symbolic(weight, sizeof weight, "weight");
  klee_make_symbolic(&capacity, sizeof capacity, "capacity");
  for (int set = 1; set < 16; set++) {
    unsigned total = 0;
    for (int i = 0; i < 4; i++)
      if (set >> i & 1)
        total += weight[i];
    if (total <= capacity)
      fits++;
  }
  return fits;
}
