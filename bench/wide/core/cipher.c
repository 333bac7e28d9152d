// Two rounds of a TEA-like cipher on a symbolic block, then a look at the result.
#include <klee/klee.h>
int main(void) {
  unsigned v[2], sum = 0;
  int marks = 0;
  klee_make_symbolic(v, sizeof v, "v");
  for (int round = 0; round < 2; round++) {
    sum += 0x9E3779B9;
    v[0] += ((v[1] << 4) + 0xA341316C) ^ (v[1] + sum) ^ ((v[1] >> 5) + 0xC8013EA4);
    v[1] += ((v[0] << 4) + 0xAD90777D) ^ (v[0] + sum) ^ ((v[0] >> 5) + 0x7E95761E);
  }
  for (int i = 0; i < 8; i++)
    if (((unsigned char *)v)[i] == 'A' + i)
      marks++;
  return marks;
}
