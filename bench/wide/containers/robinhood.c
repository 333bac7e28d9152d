// Robin Hood hashing with a multiplicative hash, and deletion by shifting back.
#include <klee/klee.h>

enum { SLOTS = 8, KEYS = 3 };
static unsigned table[SLOTS];

static unsigned home(unsigned key) { return key * 2654435761u >> 29; }
static unsigned distance(unsigned slot) { return (slot - home(table[slot])) % SLOTS; }

int main(void) {
  unsigned keys[KEYS];
  klee_make_symbolic(keys, sizeof keys, "keys");
  for (int i = 0; i < KEYS; i++) {
    unsigned key = keys[i], slot = home(key), far = 0;
    for (; key && table[slot] && table[slot] != key; slot = (slot + 1) % SLOTS, far++)
      if (distance(slot) < far) {
        unsigned other = table[slot];
        far = distance(slot);
        table[slot] = key;
        key = other;
      }
    if (key)
      table[slot] = key;
  }
  unsigned slot = home(keys[0]);
  while (keys[0] && table[slot] != keys[0]) {
    klee_assert(table[slot]);
    slot = (slot + 1) % SLOTS;
  }
  return 0;
}
