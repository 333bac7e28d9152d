// A local struct that one branch returns is written through a pointer after its block has ended.
#include <tine.h>
struct span {
  int from, to;
};
static struct span parse(int good) {
  int *last;
  {
    struct span span = {1, 2};
    last = &span.to;
    if (good)
      return span;
  }
  *last = 0; // finding: use-after-return
  return (struct span){0, 0};
}
int main(void) { return parse(tine_range(0, 2, "good")).from > 1; }
