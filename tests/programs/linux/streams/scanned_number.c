// Every value of a number on the unnamed standard input is covered, by its shortest spellings.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
  int number;
  if (scanf("%d", &number) != 1)
    return 1;
  if (errno == ERANGE)
    abort(); // finding: abort
  if (number == -2000000011)
    abort(); // finding: abort
  return 0;
}
