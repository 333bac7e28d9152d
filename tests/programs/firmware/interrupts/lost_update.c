// A handler comes between the read and the write of an increment.
// options: --interrupt tick
// variants: -O0 | -O2 | --exact | --cflag=-mcpu=cortex-m3 | --jobs 2
#include <assert.h>

static volatile int events, ticks;

void tick(void) {
  events++;
  ticks++;
}

int main(void) {
  events++;
  int seen = ticks;
  assert(events > seen); // finding: assertion
}
