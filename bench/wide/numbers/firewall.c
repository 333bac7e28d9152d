// Two orders of disjoint firewall rules decide every packet alike.
#include <klee/klee.h>
#include <stdint.h>

enum { RULES = 150 };
struct rule {
  uint32_t network, mask;
  uint16_t low, high;
  int action;
};

static int decide(const struct rule *rule, int step, uint32_t address, uint16_t port) {
  for (int i = 0; i < RULES; i++)
    if ((address & rule[i * step].mask) == rule[i * step].network && port >= rule[i * step].low &&
        port <= rule[i * step].high)
      return rule[i * step].action;
  return 0;
}

int main(void) {
  struct rule rules[RULES];
  uint32_t address;
  uint16_t port;
  klee_make_symbolic(&address, sizeof address, "address");
  klee_make_symbolic(&port, sizeof port, "port");
  for (unsigned i = 0; i < RULES; i++)
    rules[i] = (struct rule){10u << 24 | i / 3 << 16, ~0u << (16 - i % 7), i % 3 * 1000 + 20,
                             i % 3 * 1000 + 500, 1 + i % 4};
  klee_assert(decide(rules, 1, address, port) == decide(rules + RULES - 1, -1, address, port));
  return 0;
}
