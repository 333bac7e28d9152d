// Recursion passes the depth at which compiled code hands its frames over, longjmp leaves them, and
// the stack overflows at last.
// variants: -O0 | --enable=jit
#include <setjmp.h>
#include <stdio.h>

static jmp_buf top;

static unsigned descend(unsigned levels, int jumps, unsigned *count) {
  char room[levels % 3 + 1];
  unsigned own = room[0] = 1;
  if (!levels && jumps)
    longjmp(top, 1);
  ++*count;
  return levels ? descend(levels - 1, jumps, &own) + own + (unsigned)room[0] : 0;
}

static unsigned forever(unsigned depth) {
  return forever(depth + 1) + 1; // finding: stack-overflow
}

int main(void) {
  static unsigned round, sum, count;
  for (setjmp(top); round < 12;)
    sum += descend(10000, ++round % 3 == 0, &count);
  printf("%u %u\n", sum, count);
  fflush(stdout);
  return (int)forever(0);
}
