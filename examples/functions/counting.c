// Functions for `tine invariants`.
#include <assert.h>
#include <stddef.h>

int clamp(int value, int low, int high) {
  assert(low <= high);
  return value < low ? low : value > high ? high : value;
}

int triple(int n) {
  assert(n >= 0);
  int total = 0;
  for (int i = 0; i < n; i++)
    total += 3;
  return total;
}

unsigned transfer(unsigned from, unsigned to) {
  while (from > 0) {
    from--;
    to++;
  }
  return to;
}

struct account {
  int balance, deposits;
};

void deposit(struct account *account, int amount) {
  assert(amount > 0);
  account->balance += amount;
  account->deposits++;
}

int find(const int *items, int count, int wanted) {
  for (int i = 0; i < count; i++)
    if (items[i] == wanted)
      return i;
  return -1;
}
