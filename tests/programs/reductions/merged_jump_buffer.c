// options: --enable merge
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>
#include <tine.h>

static jmp_buf first, second, chosen;

static void jump(int x) {
  if (x > 3)
    memcpy(chosen, first, sizeof chosen);
  else
    memcpy(chosen, second, sizeof chosen);
  longjmp(chosen, 1);
}

int main(void) {
  if (setjmp(first))
    abort(); // finding: abort
  if (setjmp(second))
    return 0;
  jump(tine_int("x"));
}
