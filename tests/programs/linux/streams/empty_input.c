// options: -- --sym-stdin 0
// paths: 1
#include <stdio.h>

int main(void) {
  char name[4];
  return scanf("%s", name) == EOF;
}
