// A crash that only an unset value causes is that one finding, not two.
#include <tine.h>

int main(void) {
  int *pointer, divisor, index, table[4] = {0};
  if (tine_int("indexes"))
    return table[index - 1]; // finding: uninitialised-read
  if (tine_int("which"))
    return *pointer;    // finding: uninitialised-read
  return 100 / divisor; // finding: uninitialised-read
}
