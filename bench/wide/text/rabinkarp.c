// A rolling hash finds a pattern.
#include <klee/klee.h>

enum { TEXT = 7, PATTERN = 3, PRIME = 101, BASE = 31 };

int main(void) {
  unsigned char text[TEXT];
  const unsigned char pattern[] = "abc";
  int wanted = 0, hash = 0, found = 0;
  klee_make_symbolic(text, sizeof text, "text");
  for (int i = 0; i < PATTERN; i++) {
    wanted = (wanted * BASE + pattern[i]) % PRIME;
    hash = (hash * BASE + text[i]) % PRIME;
  }
  for (int i = 0; i + PATTERN <= TEXT; i++) {
    if (hash == wanted && text[i] == 'a' && text[i + 1] == 'b' && text[i + 2] == 'c')
      found++;
    if (i + PATTERN < TEXT) {
      hash = ((hash - text[i] * (BASE * BASE % PRIME)) * BASE + text[i + PATTERN]) % PRIME;
      if (hash < 0)
        hash += PRIME;
    }
  }
  return found;
}
