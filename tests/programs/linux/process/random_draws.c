// A loop that draws until it likes the result comes to an end.
// stderr: first 32 draws
#include <sys/random.h>

int main(void) {
  static int table[200];
  unsigned char index;
  do
    getrandom(&index, 1, 0);
  while (index >= 200);
  return table[index];
}
