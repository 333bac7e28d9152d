// variants: -O0 | -m32
// replay: no
#include <stdlib.h>
#include <tine.h>
#include <ucontext.h>

enum { STACK = 1 << 15 };

static ucontext_t caller, *callee;
static int *shown;

static void yield(void) { swapcontext(callee, &caller); }

static void overflows_array(void) {
  int table[4] = {0};
  int index = tine_range(0, 5, "index");
  yield();
  table[index] = 1; // finding: out-of-bounds
}

static void shows_local(void) {
  int local = 1;
  shown = &local;
  yield();
}

static void holds_block(void) {
  char *block = malloc(5); // finding: memory-leak
  yield();
  free(block);
}

static void keeps_block(void) {
  char *block = malloc(6);
  yield();
  free(block);
}

static void frees_own_stack(void) {
  free(callee->uc_stack.ss_sp); // finding: use-after-free
}

static int recurse(int depth) { // finding: stack-overflow
  volatile char room[1024] = {0};
  return depth ? recurse(depth - 1) + room[0] : 0;
}

static void goes_deep(void) { recurse(40); }

static void save_and_return(void) { getcontext(&caller); }

static void start(void (*function)(void)) {
  callee = malloc(sizeof *callee);
  getcontext(callee);
  callee->uc_stack = (stack_t){.ss_sp = malloc(STACK), .ss_size = STACK};
  callee->uc_link = &caller;
  makecontext(callee, function, 0);
  swapcontext(&caller, callee);
}

int main(void) {
  switch (tine_range(0, 8, "case")) {
  case 0: start(overflows_array); return swapcontext(&caller, callee);
  case 1:
    start(shows_local);
    free(callee->uc_stack.ss_sp);
    return *shown; // finding: use-after-return
  case 2:
    start(holds_block);
    free(callee->uc_stack.ss_sp);
    return 0;
  case 3: start(keeps_block); return 0;
  case 4: start(frees_own_stack); return 0;
  case 5: start(goes_deep); return 0;
  case 6:
    start(shows_local);
    free(callee->uc_stack.ss_sp);
    return swapcontext(&caller, callee);                  // finding: invalid-call
  default: save_and_return(); return setcontext(&caller); // finding: invalid-call
  }
}
