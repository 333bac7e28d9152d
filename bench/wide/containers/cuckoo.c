// Cuckoo hashing keeps each key in one of its two places.
#include <klee/klee.h>

enum { SLOTS = 4, KEYS = 3, KICKS = 3 };
static unsigned tables[2][SLOTS];

static unsigned place(int side, unsigned key) {
  return side ? key * 2654435761u >> 30 : (key ^ key >> 7) % SLOTS;
}

static int has(unsigned key) {
  return tables[0][place(0, key)] == key || tables[1][place(1, key)] == key;
}

static int insert(unsigned key) {
  for (int kick = 0; kick < KICKS; kick++) {
    unsigned *slot = &tables[kick & 1][place(kick & 1, key)], old = *slot;
    *slot = key;
    if (!old)
      return 1;
    key = old;
  }
  return 0;
}

int main(void) {
  unsigned keys[KEYS];
  klee_make_symbolic(keys, sizeof keys, "keys");
  for (int i = 0; i < KEYS; i++)
    if (!keys[i] || (!has(keys[i]) && !insert(keys[i])))
      return 1;
  for (int i = 0; i < KEYS; i++)
    klee_assert(has(keys[i]));
  return 0;
}
