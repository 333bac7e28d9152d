// Expands a DNS name with compression pointers.
#include <klee/klee.h>

enum { SIZE = 12, JUMPS = 2 };

int main(void) {
  unsigned char packet[SIZE];
  char name[16];
  unsigned at = 0, length = 0, jumps = 0;
  klee_make_symbolic(packet, sizeof packet, "packet");
  while (at < SIZE && packet[at] && length < 6) {
    unsigned size = packet[at];
    if (size >= 0xC0) {
      if (at + 1 >= SIZE || ++jumps > JUMPS)
        return 1;
      at = (size & 63) << 8 | packet[at + 1];
      continue;
    }
    if (at + 1 + size > SIZE || length + size + 1 >= sizeof name)
      return 1;
    for (unsigned i = 1; i <= size; i++)
      name[length++] = packet[at + i];
    name[length++] = '.';
    at += size + 1;
  }
  name[length] = 0;
  return name[0] == 'w';
}
