// A random byte indexes a table of 200.
#include <sys/random.h>
int main(void) {
  unsigned char b;
  static int t[200];
  getrandom(&b, 1, 0);
  return t[b];
} // finding: out-of-bounds
