// A receiver that computes each packet's digest at once, though only the log would read it, and the
// log is off. The repair computes it when it is needed.
#include <stdio.h>
#include <tine.h>

enum { PACKETS = 9, BYTES = 16, ROUNDS = 24 };

static int logging;

// Bottleneck: algorithm
static unsigned digest(const unsigned char *bytes, unsigned seed) {
  for (int round = 0; round < ROUNDS; round++)
    for (int i = 0; i < BYTES; i++)
      seed = ((seed << 5) + seed) ^ bytes[i];
  return seed;
}

static unsigned route(const unsigned char *packet, unsigned history) {
  if (packet[0] & 0x80)
    return 2 * history + 1;
  return 2 * history;
}

int main(void) {
  unsigned char packets[PACKETS][BYTES];
  TINE_SYMBOLIC(packets);
  unsigned history = 1;
  for (int i = 0; i < PACKETS; i++) {
    history = route(packets[i], history);
#ifdef REPAIRED
    if (logging)
      printf("%x\n", digest(packets[i], history));
#else
    unsigned sum = digest(packets[i], history);
    if (logging)
      printf("%x\n", sum);
#endif
  }
  return 0;
}
