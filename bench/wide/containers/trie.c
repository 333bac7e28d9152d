// A trie in an array of nodes finds the words that were put in.
#include <klee/klee.h>

enum { WORDS = 3, LENGTH = 2, LETTERS = 4, NODES = WORDS * LENGTH + 1 };
static unsigned char child[NODES][LETTERS], is_word[NODES];

int main(void) {
  unsigned char words[WORDS][LENGTH];
  int used = 1;
  klee_make_symbolic(words, sizeof words, "words");
  for (int i = 0; i < WORDS; i++) {
    int node = 0;
    for (int j = 0; j < LENGTH; j++) {
      unsigned char *link = &child[node][words[i][j] % LETTERS];
      if (!*link)
        *link = used++;
      node = *link;
    }
    is_word[node] = 1;
  }
  for (int i = 0; i < WORDS; i++) {
    int node = 0;
    for (int j = 0; j < LENGTH; j++)
      node = child[node][words[i][j] % LETTERS];
    klee_assert(is_word[node]);
  }
  return 0;
}
