// Parses a dotted address.
#include <klee/klee.h>

int main(void) {
  char text[10], *at = text;
  unsigned address = 0;
  klee_make_symbolic(text, sizeof text, "text");
  text[9] = 0;
  for (int part = 0; part < 4; part++) {
    unsigned value = 0, digits = 0;
    while (*at >= '0' && *at <= '9' && digits++ < 3)
      value = value * 10 + *at++ - '0';
    if (!digits || value > 255 || *at++ != (part < 3 ? '.' : 0))
      return 1;
    address = address << 8 | value;
  }
  if (address >> 24 == 10 || address >> 20 == 0xAC1 || address % 1000 == 7)
    return 2;
  return 0;
}
