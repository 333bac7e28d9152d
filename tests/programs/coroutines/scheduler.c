// Round-robin tasks with arguments, links, signal masks, and contexts that return twice.
// variants: -O0 | -O2 | -m32
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <tine.h>
#include <ucontext.h>

enum { TASKS = 3, STACK = 1 << 16 };

static struct task {
  ucontext_t context;
  int is_done;
} tasks[TASKS];
static ucontext_t scheduler;
static struct task *current;

static void yield(void) { swapcontext(&current->context, &scheduler); }

static int descend(int depth) {
  char name[2] = {(char)('a' + depth)};
  yield();
  printf("%s", name);
  return depth ? descend(depth - 1) + 1 : 0;
}

static void work(int number, const char *label, int turns) {
  printf("%s%d:%d ", label, number, descend(turns));
  current->is_done = 1;
}

static void prepare(ucontext_t *context, void *stack, ucontext_t *link) {
  getcontext(context);
  context->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK};
  context->uc_link = link;
}

static int blocks_interrupts(void) {
  sigset_t set;
  sigprocmask(SIG_BLOCK, NULL, &set);
  return sigismember(&set, SIGINT);
}

static void show_mask(void) { printf("mask %d\n", blocks_interrupts()); }

static void last(void) { puts("the process ends with its last coroutine"); }

static void count_by_jumping_back(void) {
  ucontext_t again;
  volatile int turns = 0;
  getcontext(&again);
  if (++turns < 3)
    setcontext(&again);
  printf("%d turns\n", turns);
}

int main(void) {
  int turns = tine_range(0, 3, "turns");
  static char stacks[TASKS][STACK];
  for (int i = 0; i < TASKS; i++) {
    prepare(&tasks[i].context, stacks[i], &scheduler);
    makecontext(&tasks[i].context, (void (*)(void))work, 3, i, "task", (turns + i) % 3);
  }
  for (int left = TASKS; left;)
    for (current = tasks; current < tasks + TASKS; current++)
      if (!current->is_done) {
        swapcontext(&scheduler, &current->context);
        left -= current->is_done;
      }
  count_by_jumping_back();

  static ucontext_t first, second;
  prepare(&first, stacks[0], &second);
  sigaddset(&first.uc_sigmask, SIGINT);
  makecontext(&first, show_mask, 0);
  prepare(&second, stacks[1], &scheduler);
  makecontext(&second, show_mask, 0);
  swapcontext(&scheduler, &first);
  show_mask();

  prepare(&first, stacks[0], NULL);
  makecontext(&first, last, 0);
  setcontext(&first);
  abort();
}
