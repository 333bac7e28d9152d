// A null pointer is still one after any offset is added to it.
// variants: -O0 | -O2 | -m32
#include <tine.h>

struct large {
  char padding[100000];
  int last;
};

static void *volatile null;
static volatile int far = 1 << 20;

int main(void) {
  switch (tine_range(0, 3, "which")) {
  case 0: return ((char *)null)[-1];           // finding: null-dereference
  case 1: return ((struct large *)null)->last; // finding: null-dereference
  default: return ((short *)null)[far];        // finding: null-dereference
  }
}
