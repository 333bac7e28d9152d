// options: --tests all -- --sym-stdin 3
#include <stdio.h>

int main(void) {
  int number = -1;
  char word[2] = "";
  int count = scanf("%i%s", &number, word); // finding: out-of-bounds
  printf("%d %d %s\n", count, number, word);
  return 0;
}
