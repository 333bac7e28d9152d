// The uses of a few ports, kept as a counter for each port that there could be. Adding a symbolic
// one makes every counter conditional. The repair keeps a list of the ports that were added.
#include <tine.h>

enum { PORTS = 4096, ADDED = 8 };

#ifdef REPAIRED
static unsigned ports[ADDED], count;

static void add_port(unsigned port) { ports[count++] = port; }
static unsigned uses_of(unsigned port) {
  unsigned found = 0;
  for (unsigned i = 0; i < count; i++)
    found += ports[i] == port;
  return found;
}
#else
static unsigned char uses[PORTS];

// Bottleneck: representation
static void add_port(unsigned port) { uses[port]++; }
static unsigned uses_of(unsigned port) { return uses[port]; }
#endif

static void check_uses(unsigned port, unsigned expected) { tine_assert(uses_of(port) == expected); }

int main(void) {
  unsigned short wanted[ADDED];
  unsigned like_first = 0;
  TINE_SYMBOLIC(wanted);
  for (int i = 0; i < ADDED; i++) {
    add_port(wanted[i] % PORTS);
    like_first += wanted[i] % PORTS == wanted[0] % PORTS;
  }
  check_uses(wanted[0] % PORTS, like_first);
  return 0;
}
