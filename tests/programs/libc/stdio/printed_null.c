// Compilers turn some calls of printf into calls that crash on a null string.
#include <stdio.h>
#include <tine.h>

int main(void) {
  char buffer[8], *volatile none = NULL;
  printf("<%s>\n", none);
  switch (tine_range(0, 3, "choice")) {
  case 0: printf("%s\n", none); break;        // finding: null-dereference
  case 1: fprintf(stdout, "%s", none); break; // finding: null-dereference
  case 2: sprintf(buffer, "%s", none); break; // finding: null-dereference
  }
  return 0;
}
