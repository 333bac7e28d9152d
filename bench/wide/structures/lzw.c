// Concrete work: LZW compression of generated text, with a trie for its dictionary.
#include <klee/klee.h>

enum { LENGTH = 1000000, LETTERS = 8, CODES = 1024 };
static unsigned short child[CODES][LETTERS];

int main(void) {
  unsigned seed = 1, next = LETTERS, code = 0, emitted = 0;
  for (int i = 0; i < LENGTH; i++) {
    seed = seed * 1103515245 + 12345;
    unsigned letter = (seed >> 16 & seed >> 24) % LETTERS;
    if (child[code][letter]) {
      code = child[code][letter];
      continue;
    }
    if (next < CODES)
      child[code][letter] = next++;
    code = letter;
    emitted++;
  }
  klee_assert(emitted < LENGTH / 2);
  return 0;
}
