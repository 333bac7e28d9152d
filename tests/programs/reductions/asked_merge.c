// options: --disable prune,summaries
// paths: 1
#include <klee/klee.h>
#include <stdio.h>

int main(void) {
  char word[12];
  klee_make_symbolic(word, sizeof word, "word");
  const char *at = word;
  klee_open_merge();
  while (at < word + 11 && *at == ' ')
    at++;
  klee_close_merge();
  return (int)(at - word);
}
