// Unset bits that are copied, masked off or never looked at are no finding.
// variants: -O0 | -O2 | -m32
#include <stdlib.h>
#include <string.h>
#include <tine.h>

struct padded {
  char tag;
  int value;
};
struct flags {
  unsigned a : 1, b : 7;
  int c : 9;
};

__attribute__((noinline)) static struct padded pass(struct padded p) { return p; }

int main(void) {
  struct padded p;
  p.tag = 1;
  p.value = tine_int("value");
  tine_assert(pass(p).tag == 1);

  struct flags *f = malloc(sizeof *f);
  f->c = -3;
  f->a = 1;
  f->c++;
  tine_assert(f->a && f->c == -2);
  free(f);

  unsigned *set = malloc(8 * sizeof *set), bit = (unsigned)tine_range(0, 256, "bit");
  set[bit / 32] |= 1u << bit % 32;
  tine_assert(set[bit / 32] >> bit % 32 & 1);
  free(set);

  int sparse[16], index = tine_range(0, 16, "index");
  sparse[index] = 4;
  return sparse[index] - 4;
}
