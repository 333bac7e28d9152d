// An unset bit is reported where it takes effect, however far it was copied.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

static int identity(int value) { return value; }
static int table[256];

int main(void) {
  int never, status, partly[4], written[4], copy[4], result = 0;
  int *block = malloc(sizeof *block);
  char *text = malloc(4);
  int set = tine_range(0, 4, "set");
  partly[set] = written[set] = 1;
  memcpy(copy, partly, sizeof copy);
  switch (tine_int("which")) {
  case 0: result = identity(never + 1) > 3 ? puts("a") : 0; break; // finding: uninitialised-read
  case 1: result = table[*block & 255]; break;                     // finding: uninitialised-read
  case 2: fwrite(written, sizeof written, 1, stdout); break;       // finding: uninitialised-read
  case 3: result = copy[2] == 1 && puts("b"); break;               // finding: uninitialised-read
  case 4: result = (int)strlen(text); break;                       // finding: uninitialised-read
  case 5: result = status; break;
  }
  free(block);
  free(text);
  return result; // finding: uninitialised-read
}
