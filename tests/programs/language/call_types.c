// A callee may take fewer arguments than it is passed, but not more, or others.
// options: --cflag=-w
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <tine.h>

static int two(int a, int b) { return a + b > 100; }
static int wide(long a) { return a > 100; }
static int none(void) { return 0; }
static int real(float a) { return a > 100; }

struct mixed {
  long whole;
  double part;
};

static double add(const char *kinds, ...) {
  va_list list;
  double total = 0;
  va_start(list, kinds);
  for (; *kinds; kinds++)
    if (*kinds == 'm')
      total += va_arg(list, struct mixed).part;
    else
      total += *kinds == 'i' ? va_arg(list, int) : va_arg(list, double); // finding: out-of-bounds
  va_end(list);
  return total;
}

int main(void) {
  struct mixed mixed = {1, 0.5};
  volatile int sink = 0;
  switch (tine_range(0, 9, "choice")) {
  case 0: sink = ((int (*)(int))two)(1); break;  // finding: invalid-call
  case 1: sink = ((int (*)(int))wide)(1); break; // finding: invalid-call
  case 2: sink = ((int (*)(int))real)(1); break; // finding: invalid-call
  case 3: sink = ((int (*)(int))none)(1) + ((int (*)())two)(1, 2); break;
  case 4: add("id", 1, 2); break;
  case 5: printf("%d %d\n", 1); break; // finding: out-of-bounds
  case 6: sink = open("/dev/null", O_RDONLY) + fcntl(1, F_GETFD); break;
  default:
    printf("%g\n", add("iiiimdimmddddddddi", 1, 2, 3, 4, mixed, 1.0, 5, mixed, mixed, 1.0, 2.0, 3.0,
                       4.0, 5.0, 6.0, 7.0, 8.0, 6));
  }
  return 0;
}
