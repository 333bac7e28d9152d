// Discount, tax and a split into instalments, in cents, with no cent lost.
#include <klee/klee.h>
#include <stdint.h>

enum { LINES = 2, INSTALMENTS = 3 };

int main(void) {
  uint16_t prices[LINES];
  uint8_t quantities[LINES];
  klee_make_symbolic(prices, sizeof prices, "prices");
  klee_make_symbolic(quantities, sizeof quantities, "quantities");
  uint32_t net = 0, paid = 0;
  for (int i = 0; i < LINES; i++) {
    if (prices[i] > 2000 || quantities[i] > 12)
      return 1;
    uint32_t line = prices[i] * quantities[i];
    if (quantities[i] >= 10)
      line -= line / 20;
    net += line;
  }
  if (net < 5000)
    net += 495;
  uint32_t gross = net + (net * 19 + 50) / 100;
  klee_assert(gross >= net);
  for (unsigned i = 0; i < INSTALMENTS; i++)
    paid += gross / INSTALMENTS + (i < gross % INSTALMENTS);
  klee_assert(paid == gross);
  return 0;
}
