// Paths that differ only in a waiting coroutine's registers, or in what is known of them, are
// neither merged nor pruned. The coroutine is switched to with longjmp, as QEMU's are.
// variants: -O0 | --enable merge | --enable prune | -O2
#undef _FORTIFY_SOURCE
#include <assert.h>
#include <setjmp.h>
#include <tine.h>
#include <ucontext.h>

static jmp_buf outside, inside;

__attribute__((noinline)) static void jump(jmp_buf from, jmp_buf to) {
  if (!_setjmp(from))
    _longjmp(to, 1);
}

static void tally(void) {
  int count = 0;
  for (int i = 0; i < 4; i++) {
    int input = tine_int("input");
    jump(inside, outside);
    if (input > 5) {
      jump(inside, outside);
      count += 1 << i;
    } else {
      jump(inside, outside);
    }
  }
  assert(count != 5);  // finding: assertion
  assert(count != 10); // finding: assertion
  for (;;)
    jump(inside, outside);
}

int main(void) {
  static char stack[1 << 16];
  static ucontext_t context;
  getcontext(&context);
  context.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&context, tally, 0);
  if (!_setjmp(outside))
    setcontext(&context);
  for (int i = 0; i < 8; i++)
    jump(outside, inside);
}
