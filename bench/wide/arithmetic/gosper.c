// Gosper's trick gives a larger number with as many set bits.
#include <klee/klee.h>

static unsigned count_bits(unsigned word) {
  unsigned count = 0;
  for (; word; word &= word - 1)
    count++;
  return count;
}

int main(void) {
  unsigned word;
  klee_make_symbolic(&word, sizeof word, "word");
  if (word == 0 || word >> 20)
    return 1;
  unsigned lowest = word & -word, carried = word + lowest;
  unsigned next = ((word ^ carried) >> 2) / lowest | carried;
  klee_assert(next > word);
  klee_assert(count_bits(next) == count_bits(word));
  return 0;
}
