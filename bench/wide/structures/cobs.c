// Byte stuffing removes every zero from a frame and can be undone.
#include <klee/klee.h>

enum { LENGTH = 14 };

int main(void) {
  unsigned char data[LENGTH], frame[LENGTH + 1], decoded[LENGTH + 1];
  int mark = 0, size = 0;
  klee_make_symbolic(data, sizeof data, "data");
  for (int i = 0; i < LENGTH; i++) {
    if (data[i])
      frame[i + 1] = data[i];
    else {
      frame[mark] = i + 1 - mark;
      mark = i + 1;
    }
  }
  frame[mark] = LENGTH + 1 - mark;
  for (int at = 0; at <= LENGTH; at += frame[at]) {
    for (int i = 1; i < frame[at]; i++)
      decoded[size++] = frame[at + i];
    decoded[size++] = 0;
  }
  for (int i = 0; i < LENGTH; i++)
    klee_assert(frame[i] && decoded[i] == data[i]);
  return 0;
}
