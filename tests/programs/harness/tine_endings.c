// Each way in which a harness can end a path.
// variants: -O0 | -m32
// stderr: the harness gave up
#include <tine.h>

int main(void) {
  char empty[1];
  int choice = tine_range(0, 7, "choice");
  switch (choice) {
  case 0: tine_fail("the harness gave up");      // finding: reported
  case 1: return tine_range(3, 3, "empty");      // finding: reported
  case 2: tine_string(empty, 0, "empty"); break; // finding: reported
  case 3: tine_silent_exit();
  case 4: tine_assume(choice != 4); tine_fail("an assumption was ignored");
  default: tine_assert(choice == 5); // finding: assertion
  }
  return 0;
}
