// A bug that shows inside the library is placed at the program's call.
// variants: -O0 | -m32
#include <assert.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

int main(void) {
  char unterminated[2] = {'a', 'b'};
  char small[4];
  const char *volatile text = "four";
  int choice = tine_range(0, 9, "choice");
  switch (choice) {
  case 0: return (int)strlen(unterminated);                // finding: out-of-bounds
  case 1: return !strcpy(small, text);                     // finding: out-of-bounds
  case 2: return sprintf(small, "%d", 1234);               // finding: out-of-bounds
  case 3: return memcmp(unterminated, text, strlen(text)); // finding: out-of-bounds
  case 4: return !realloc((char *)text, 8);                // finding: invalid-free
  case 5: return raise(SIGABRT);                           // finding: abort
  case 8: return !strtok(NULL, " ");                       // finding: null-dereference
  default: assert(choice == 6);                            // finding: assertion
  }
  return 0;
}
