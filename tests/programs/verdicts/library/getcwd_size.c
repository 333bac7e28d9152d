// With a null buffer, getcwd's block has the size that was asked for.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
int main(void) {
  char *p = getcwd(NULL, 4096);
  if (!p)
    return 1;
  strcat(p, "/config");
  free(p);
  return 0;
}
