// Counts three-letter words in a table by their djb2 hashes.
#include <klee/klee.h>

int main(void) {
  unsigned char words[4][3], counts[13] = {0};
  int collisions = 0;
  klee_make_symbolic(words, sizeof words, "words");
  for (int i = 0; i < 4; i++) {
    unsigned hash = 5381;
    for (int j = 0; j < 3 && words[i][j]; j++)
      hash = hash * 33 + words[i][j];
    if (counts[hash % 13]++)
      collisions++;
  }
  return collisions;
}
