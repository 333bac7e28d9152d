// Switches, computed goto, variable-length arrays in loops, and longjmp out of nested frames.
// variants: -O0 | -O2 | -m32
// options: --tests=all
#include <setjmp.h>
#include <stdio.h>
#include <tine.h>

static jmp_buf back;

static int descend(int depth, int code) {
  int local[depth + 1];
  local[depth] = code;
  if (!depth)
    longjmp(back, local[0]);
  return descend(depth - 1, local[depth]) + 1;
}

static int run(const unsigned char *program) {
  static const void *const operations[] = {&&stop, &&twice, &&next};
  int value = 1;
  goto *operations[*program++ % 3];
twice:
  value *= 2;
  goto *operations[*program++ % 3];
next:
  value++;
  goto *operations[*program++ % 3];
stop:
  return value;
}

static const char *name_of(int number) {
  switch (number) {
  case -1: return "minus one";
  case 0: return "zero";
  case 1: return "one";
  case 2: return "two";
  case 3 ... 90: return "some";
  default: return "other";
  }
}

int main(void) {
  volatile int jumps = 0;
  if (setjmp(back) < 2 && ++jumps)
    descend(5, jumps - 1);
  for (int i = 1; i < 3000; i++) {
    char scratch[8192 + i]; // would overflow the stack if it outlived its iteration
    scratch[i] = 1;
    jumps += scratch[i];
  }
  unsigned char program[3];
  TINE_SYMBOLIC(program);
  program[2] = 0;
  switch ((unsigned _BitInt(100))jumps << 70) {
  case (unsigned _BitInt(100))3002 << 70: puts("wide"); break;
  default: puts("wrong");
  }
  printf("%d %s\n", jumps, name_of(tine_int("number")));
  return run(program);
}
