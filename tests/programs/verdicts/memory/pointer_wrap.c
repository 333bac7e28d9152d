// A bounds check adds a length to a pointer first, so a huge length wraps the pointer round.
#include <stddef.h>
#include <tine.h>
int main(void) {
  char packet[16] = {0};
  size_t skip;
  TINE_SYMBOLIC(skip);
  if (skip > 15 && skip < (size_t)-4096)
    return 0;
  char *next = packet + skip; // finding: pointer-overflow
  if (next < packet || next >= packet + sizeof packet)
    return 0;
  return *next;
}
