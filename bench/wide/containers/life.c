// One step of the game of life on a small torus.
#include <klee/klee.h>

enum { SIZE = 3 };

int main(void) {
  unsigned short board, next = 0;
  klee_make_symbolic(&board, sizeof board, "board");
  for (int y = 0; y < SIZE; y++)
    for (int x = 0; x < SIZE + 1; x++) {
      int around = 0;
      for (int i = 0; i < 9; i++)
        if (i != 4)
          around += board >> ((y + i / 3 + SIZE - 1) % SIZE * 4 + (x + i % 3 + 3) % 4) & 1;
      if (around == 3 || (around == 2 && board >> (y * 4 + x) & 1))
        next |= 1 << (y * 4 + x);
    }
  return next == board;
}
