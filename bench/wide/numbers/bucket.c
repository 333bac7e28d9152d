// A token bucket never lets more through than its burst and its rate allow.
#include <klee/klee.h>

enum { PACKETS = 4, BURST = 300, RATE = 5 };

int main(void) {
  unsigned char gaps[PACKETS], sizes[PACKETS];
  unsigned tokens = BURST, now = 0, sent = 0;
  klee_make_symbolic(gaps, sizeof gaps, "gaps");
  klee_make_symbolic(sizes, sizeof sizes, "sizes");
  for (int i = 0; i < PACKETS; i++) {
    now += gaps[i];
    tokens += gaps[i] * RATE;
    if (tokens > BURST)
      tokens = BURST;
    if (sizes[i] <= tokens) {
      tokens -= sizes[i];
      sent += sizes[i];
    }
  }
  klee_assert(sent <= BURST + now * RATE);
  return 0;
}
