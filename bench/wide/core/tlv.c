// Walks type-length-value options, whose lengths make every later offset symbolic.
#include <klee/klee.h>
int main(void) {
  unsigned char packet[64];
  unsigned at = 0, seen = 0;
  klee_make_symbolic(packet, sizeof packet, "packet");
  for (int options = 0; options < 4 && at + 2 <= sizeof packet; options++) {
    unsigned type = packet[at], length = packet[at + 1];
    if (type == 0)
      break;
    if (length < 2 || at + length > sizeof packet)
      return -1;
    if (type == 2 && length == 4)
      seen += packet[at + 2] << 8 | packet[at + 3];
    else if (type == 3)
      seen++;
    at += length;
  }
  return seen > 536;
}
