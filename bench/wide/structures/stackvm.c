// A stack machine runs symbolic bytecode without leaving its stack.
#include <klee/klee.h>

enum { LENGTH = 8, DEPTH = 4 };
enum { PUSH, ADD, SUBTRACT, DUPLICATE, SWAP, SKIP_IF_ZERO };

int main(void) {
  unsigned char code[LENGTH];
  unsigned stack[DEPTH], depth = 1;
  klee_make_symbolic(code, sizeof code, "code");
  stack[0] = 7;
  for (int pc = 0; pc < LENGTH; pc++) {
    switch (code[pc] & 7) {
    case PUSH:
      if (depth == DEPTH)
        return 1;
      stack[depth++] = code[pc] >> 3;
      break;
    case ADD:
      if (depth < 2)
        return 1;
      depth--;
      stack[depth - 1] += stack[depth];
      break;
    case SUBTRACT:
      if (depth < 2)
        return 1;
      depth--;
      stack[depth - 1] -= stack[depth];
      break;
    case DUPLICATE:
      if (depth == DEPTH)
        return 1;
      stack[depth] = stack[depth - 1];
      depth++;
      break;
    case SWAP: {
      if (depth < 2)
        return 1;
      unsigned top = stack[depth - 1];
      stack[depth - 1] = stack[depth - 2];
      stack[depth - 2] = top;
      break;
    }
    case SKIP_IF_ZERO:
      if (stack[depth - 1] == 0)
        pc++;
      break;
    default: return 1;
    }
  }
  return stack[depth - 1] == 100;
}
