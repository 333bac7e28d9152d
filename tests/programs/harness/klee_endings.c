// Each way in which a harness written for KLEE can end a path.
// variants: -O0 | -m32
// stderr: choice == 4
#define NDEBUG
#include <klee/klee.h>

int main(void) {
  int choice = klee_range(0, 6, "choice");
  switch (choice) {
  case 0: klee_abort();                                   // finding: abort
  case 1: klee_report_error("a.c", 1, "refused", "user"); // finding: reported
  case 2: return klee_range(1, 0, "empty");               // finding: reported
  case 3: klee_silent_exit(1);
  default: klee_assert(choice == 4); // finding: assertion
  }
  return 0;
}
