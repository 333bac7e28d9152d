// Locals do not lie in a coroutine's stack, so asking where they do raises no false alarm.
// variants: -DADDRESS=uintptr_t | -DADDRESS=char*
// verdict: unknown
// incomplete: unsupported
#include <assert.h>
#include <stdint.h>
#include <ucontext.h>

static char stack[1 << 16];
static ucontext_t caller, callee;

static void check_room(void) {
  char here = 0;
  assert((ADDRESS)&here > (ADDRESS)stack && (ADDRESS)&here < (ADDRESS)stack + sizeof stack);
}

int main(void) {
  getcontext(&callee);
  callee.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  callee.uc_link = &caller;
  makecontext(&callee, check_room, 0);
  return swapcontext(&caller, &callee);
}
