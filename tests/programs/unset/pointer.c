// A crash that only an unset value causes is that one finding, not two.
#include <tine.h>

int main(void) {
  int *pointer, divisor;
  if (tine_int("which"))
    return *pointer;    // finding: uninitialised-read
  return 100 / divisor; // finding: uninitialised-read
}
