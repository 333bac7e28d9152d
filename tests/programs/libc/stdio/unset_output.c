// Printing an unset byte is reported at that call, not when the buffer is flushed. Copying one into
// a string is not a finding.
#include <stdio.h>
#include <tine.h>

int main(void) {
  char unset[4], second[4], third[4];
  char copy[4];
  snprintf(copy, sizeof copy, "%c", unset[0]);
  switch (tine_range(0, 4, "choice")) {
  case 0: fwrite(unset, 1, sizeof unset, stdout); break; // finding: uninitialised-read
  case 1: putchar(second[1]); break;                     // finding: uninitialised-read
  case 2: printf("%d", third[2]); break;                 // finding: uninitialised-read
  default: break;
  }
  puts("done");
  return 0;
}
