// A default made by a compound literal inside an if block is used after that block has ended.
#include <tine.h>
struct limits {
  int low, high;
};
static int width(const struct limits *limits) {
  if (!limits) {
    limits = &(struct limits){1, 9};
  }
  return limits->high - limits->low; // finding: use-after-return
}
int main(void) {
  struct limits own = {2, 4};
  return width(tine_range(0, 2, "own") ? &own : 0) == 0;
}
