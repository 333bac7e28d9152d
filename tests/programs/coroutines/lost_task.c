// A waiting coroutine's frames keep nothing from leaking once its stack has leaked.
// replay: no
#include <stdlib.h>
#include <ucontext.h>

struct task {
  ucontext_t context;
  char stack[1 << 15];
};

static ucontext_t caller;

static void run(struct task *task) {
  struct task *copies[] = {task};
  swapcontext(&copies[0]->context, &caller);
}

int main(void) {
  struct task *task = malloc(sizeof *task); // finding: memory-leak
  getcontext(&task->context);
  task->context.uc_stack = (stack_t){.ss_sp = task->stack, .ss_size = sizeof task->stack};
  task->context.uc_link = NULL;
  makecontext(&task->context, (void (*)(void))run, 1, task);
  return swapcontext(&caller, &task->context);
}
