// A hash table with linear probing finds every key that was put in.
#include <klee/klee.h>

enum { SLOTS = 8, KEYS = 4 };
static unsigned short keys[SLOTS];
static unsigned char used[SLOTS];

static unsigned slot_of(unsigned short key) {
  unsigned slot = (key ^ key >> 5 ^ key >> 11) % SLOTS;
  while (used[slot] && keys[slot] != key)
    slot = (slot + 1) % SLOTS;
  return slot;
}

int main(void) {
  unsigned short input[KEYS];
  klee_make_symbolic(input, sizeof input, "input");
  for (int i = 0; i < KEYS; i++) {
    unsigned slot = slot_of(input[i]);
    keys[slot] = input[i];
    used[slot] = 1;
  }
  for (int i = 0; i < KEYS; i++)
    klee_assert(used[slot_of(input[i])]);
  return 0;
}
