// options: --cflag=-fwrapv
#include <stdio.h>

int main(void) {
  const int days = 30;
  printf("%d\n", days * 24 * 60 * 60 * 1000);
  return 0;
}
