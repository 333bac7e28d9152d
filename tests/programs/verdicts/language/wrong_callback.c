// A function of a double is called through a pointer to a function of a long, so it reads the wrong
// register.
#include <tine.h>
static long twice(long value) { return 2 * value; }
static long rounded(double value) { return value > 0.5; }
int main(void) {
  long (*steps[])(long) = {twice, (long (*)(long))rounded};
  steps[tine_range(0, 2, "step")](3); // finding: invalid-call
  return 0;
}
