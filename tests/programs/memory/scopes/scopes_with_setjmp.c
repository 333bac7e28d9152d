// A block ends its locals in a function that calls setjmp too, unless longjmp can come back into
// it. variants: -O0 | -m32
#include <setjmp.h>
#include <tine.h>

int main(void) {
  static jmp_buf point;
  static int turns, *kept, *left;
  {
    int again[1] = {0};
    setjmp(point);
    kept = again;
    *kept = turns;
  }
  if (turns++ < 2) {
    int inner[1] = {0};
    left = inner;
    longjmp(point, 1);
  }
  if (tine_range(0, 2, "choice"))
    return *left; // finding: use-after-return
  {
    int last[1] = {0};
    left = last;
  }
  return *left; // finding: use-after-return
}
