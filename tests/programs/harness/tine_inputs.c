// Making and narrowing inputs never forks.
// variants: -O0 | -O2 | -m32
// paths: 1
#include <tine.h>

int main(void) {
  struct {
    short fixed, free;
  } pair = {7, 0};
  char text[3];
  int any = tine_int("any");
  int small = tine_range(-2, 3, NULL);
  TINE_SYMBOLIC(pair.free);
  tine_string(text, sizeof text, "text");
  tine_assume(any > 100);
  tine_prefer(text[0] == 'p');
  tine_assert((any > 100) & (small >= -2) & (small < 3) & (pair.fixed == 7) & (text[2] == '\0'));
  tine_assert(tine_range(5, 6, "one value") == 5);
  tine_assert((unsigned long long)any << 32);
  return small + 2;
}
