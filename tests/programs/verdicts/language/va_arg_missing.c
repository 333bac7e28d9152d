// A variadic function is told that it has more arguments than were passed.
#include <stdarg.h>
#include <tine.h>
static int largest(int count, ...) {
  va_list list;
  int best = 0;
  va_start(list, count);
  while (count--) {
    int next = va_arg(list, int); // finding: out-of-bounds
    best |= next;
  }
  va_end(list);
  return best;
}
int main(void) {
  largest(tine_range(0, 4, "count"), 4, 9);
  return 0;
}
