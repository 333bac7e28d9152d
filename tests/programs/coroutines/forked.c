// After a fork, each process goes on with its own copy of a waiting coroutine.
#include <stdio.h>
#include <sys/wait.h>
#include <ucontext.h>
#include <unistd.h>

static ucontext_t caller, counter;
static int step = 1, shown;

static void count(void) {
  for (int totals[1] = {0};; totals[0] += step) {
    shown = totals[0];
    swapcontext(&counter, &caller);
  }
}

static int next(void) {
  swapcontext(&caller, &counter);
  return shown;
}

int main(void) {
  static char stack[1 << 16];
  getcontext(&counter);
  counter.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack};
  makecontext(&counter, count, 0);
  next();
  next();
  if (!fork()) {
    step = 10;
    next();
    return next();
  }
  int status;
  wait(&status);
  printf("%d %d\n", WEXITSTATUS(status), next());
}
