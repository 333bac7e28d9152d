// A packet is for one of eight handlers, and each has conditions that need a back end.
#include <assert.h>
#include <tine.h>

#ifndef LIMIT
#define LIMIT 90000
#endif

static const unsigned weights[8] = {3, 5, 7, 11, 13, 17, 19, 23};

static int grade(unsigned a, unsigned b, unsigned weight) {
  int points = 0;
  for (unsigned i = 1; i <= 4; i++)
    if ((a * b + weight * i) % 4093 == (a ^ b) >> 4)
      points += 1 << i;
  return points;
}

static int is_oversized(unsigned a, unsigned b) {
  if (a * b == LIMIT)
    return 1;
  return 0;
}

int main(void) {
  struct {
    unsigned short kind, a, b;
  } packet;
  TINE_SYMBOLIC(packet);
  tine_assume((packet.a | packet.b) < 4096);
  if (packet.kind < 7)
    return grade(packet.a, packet.b, weights[tine_split(packet.kind)]);
  assert(!is_oversized(packet.a, packet.b));
  return 0;
}
