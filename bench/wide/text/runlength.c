// Run-length coding goes there and back.
#include <klee/klee.h>

enum { LENGTH = 9 };

int main(void) {
  unsigned char text[LENGTH], coded[2 * LENGTH], back[LENGTH];
  int size = 0, length = 0;
  klee_make_symbolic(text, sizeof text, "text");
  for (int i = 0, run; i < LENGTH; i += run) {
    for (run = 1; i + run < LENGTH && text[i + run] == text[i];)
      run++;
    if (run > 1 || text[i] >= 0xC0)
      coded[size++] = 0xC0 | run;
    coded[size++] = text[i];
  }
  for (int i = 0; i < size; i++) {
    int run = coded[i] >= 0xC0 ? coded[i++] & 63 : 1;
    while (run--)
      back[length++] = coded[i];
  }
  for (int i = 0; i < LENGTH; i++)
    klee_assert(back[i] == text[i]);
  return 0;
}
