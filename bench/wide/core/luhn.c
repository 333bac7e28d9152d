// The check digit of a card number catches every change of one digit.
#include <klee/klee.h>
#define N 7
static unsigned check(const unsigned char *d) {
  unsigned sum = 0;
  for (int i = 0; i < N; i++) {
    unsigned v = d[i];
    if (i & 1) {
      v *= 2;
      if (v > 9)
        v -= 9;
    }
    sum += v;
  }
  return sum % 10;
}
int main(void) {
  unsigned char d[N], other;
  klee_make_symbolic(d, sizeof d, "d");
  klee_make_symbolic(&other, 1, "other");
  for (int i = 0; i < N; i++)
    klee_assume(d[i] < 10);
  klee_assume(other < 10);
  unsigned before = check(d);
  for (int i = 0; i < N; i++) {
    unsigned char old = d[i];
    d[i] = other;
    if (other != old && check(d) == before)
      klee_abort();
    d[i] = old;
  }
  return 0;
}
