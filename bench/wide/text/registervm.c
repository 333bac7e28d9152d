// A register machine with jumps runs any program for four steps.
#include <klee/klee.h>

enum { WORDS = 4, STEPS = 4 };

int main(void) {
  unsigned char code[WORDS], memory[8] = {3, 1, 4, 1, 5, 9, 2, 6};
  unsigned registers[4] = {0, 1, 2, 3}, pc = 0;
  klee_make_symbolic(code, sizeof code, "code");
  for (int step = 0; step < STEPS && pc < WORDS; step++) {
    unsigned word = code[pc++], a = word >> 2 & 3, b = word & 3;
    switch (word >> 4) {
    case 0: registers[a] += registers[b]; break;
    case 1: registers[a] = memory[registers[b] % 8]; break;
    case 2: memory[registers[a] % 8] = registers[b]; break;
    case 3:
      if (registers[a] == 0)
        pc = b;
      break;
    case 4: registers[a] ^= registers[b]; break;
    default: return 1;
    }
  }
  klee_assert(registers[0] < 256);
  return 0;
}
