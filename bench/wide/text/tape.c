// Interprets a tape language with nested loops for a few steps.
#include <klee/klee.h>

enum { LENGTH = 6, CELLS = 4, STEPS = 9 };

int main(void) {
  char code[LENGTH];
  unsigned char cells[CELLS];
  klee_make_symbolic(code, sizeof code, "code");
  klee_make_symbolic(cells, sizeof cells, "cells");
  int at = 0, pc = 0;
  for (int step = 0; step < STEPS && pc >= 0 && pc < LENGTH; step++, pc++) {
    char op = code[pc];
    if (op == '>') {
      at = (at + 1) % CELLS;
    } else if (op == '-') {
      cells[at]--;
    } else if (op == '[' || op == ']') {
      int way = op == '[' ? 1 : -1;
      for (int depth = (cells[at] == 0) == (op == '[') ? way : 0; depth;) {
        pc += way;
        if (pc < 0 || pc >= LENGTH)
          return 1;
        depth += (code[pc] == '[') - (code[pc] == ']');
      }
    } else {
      return 1;
    }
  }
  return 0;
}
