// A set of a few ports, kept as a flag for each port that there could be. Adding a symbolic one
// makes every flag conditional. The repair keeps a list of the ports that were added.
#include <tine.h>

enum { PORTS = 4096, ADDED = 6 };

#ifdef REPAIRED
static unsigned ports[ADDED], count;

static void add_port(unsigned port) { ports[count++] = port; }
static int has_port(unsigned port) {
  int found = 0;
  for (unsigned i = 0; i < count; i++)
    found |= ports[i] == port;
  return found;
}
#else
static unsigned char is_open[PORTS];

// Bottleneck: representation
static void add_port(unsigned port) { is_open[port] = 1; }
static int has_port(unsigned port) { return is_open[port]; }
#endif

static void check_open(unsigned port) { tine_assert(has_port(port)); }

int main(void) {
  unsigned short wanted[ADDED];
  TINE_SYMBOLIC(wanted);
  for (int i = 0; i < ADDED; i++)
    add_port(wanted[i] % PORTS);
  check_open(wanted[0] % PORTS);
  return 0;
}
