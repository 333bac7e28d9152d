// A call through a pointer must expect the result that the function gives.
#include <tine.h>

static double real(void) { return 1.5; }
static void nothing(void) {}

int main(void) {
  int (*get)(void) = (int (*)(void))real, (*other)(void) = (int (*)(void))nothing;
  if (tine_range(0, 2, "choice"))
    get(); // finding: invalid-call
  else
    other(); // finding: invalid-call
  return 0;
}
