// <ucontext.h>. A context keeps no registers: it is a place to return to, or a function to start.
#include "engine.h"
#include "kernel/process/signals.h"
#include "libc/floats/environment.h"
#include <stdarg.h>
#include <stdlib.h>
#include <ucontext.h>

enum { MOST_ARGUMENTS = 12 };

// What uc_mcontext holds.
struct machine {
  uint32_t saved[4];      // by the engine
  void (*function)(void); // NULL unless makecontext has given one
  struct float_environment floats;
  const ucontext_t *link;
  char *stack;
  size_t stack_size;
  long arguments[MOST_ARGUMENTS];
};
_Static_assert(sizeof(struct machine) <= sizeof(mcontext_t), "it takes the place of the registers");

static struct machine *machine_of(const ucontext_t *context) {
  return (struct machine *)&context->uc_mcontext;
}

static uint64_t *mask_of(const ucontext_t *context) { return (uint64_t *)&context->uc_sigmask; }

__attribute__((always_inline)) static inline void save(ucontext_t *context) {
  __tine_save_caller(machine_of(context)->saved);
  machine_of(context)->function = NULL;
  machine_of(context)->floats = __float_environment;
  *mask_of(context) = signals_blocked();
}

static void run(const void *made) {
  const struct machine *machine = made;
  const ucontext_t *link = machine->link;
  const long *words = machine->arguments;
  ((void (*)(long, long, long, long, long, long, long, long, long, long, long,
             long))machine->function)(words[0], words[1], words[2], words[3], words[4], words[5],
                                      words[6], words[7], words[8], words[9], words[10], words[11]);
  if (!link)
    exit(0);
  __tine_end_coroutine();
  setcontext(link);
}

int getcontext(ucontext_t *context) {
  save(context);
  return 0;
}

int setcontext(const ucontext_t *context) {
  const struct machine *machine = machine_of(context);
  if (*mask_of(context) != signals_blocked())
    signals_block(*mask_of(context));
  __float_environment = machine->floats;
  if (machine->function)
    __tine_start_coroutine(run, machine, machine->stack + machine->stack_size - 1,
                           machine->stack_size);
  __tine_longjmp(machine->saved, 0);
}

// The compiler must not see that it never returns by itself, since its callers would be told so.
int swapcontext(ucontext_t *left, const ucontext_t *next) {
  static int (*const volatile resume)(const ucontext_t *) = setcontext;
  save(left);
  return resume(next);
}

// Each argument is read as a word, so that pointers pass as they do in glibc.
void makecontext(ucontext_t *context, void (*function)(void), int count, ...) {
  struct machine *machine = machine_of(context);
  if (!machine->saved[0])
    __tine_fail("invalid-call", "makecontext is given a context that getcontext has not filled");
  if (count > MOST_ARGUMENTS)
    __tine_unsupported("makecontext with more than 12 arguments");
  machine->function = function;
  machine->link = context->uc_link;
  machine->stack = context->uc_stack.ss_sp;
  machine->stack_size = context->uc_stack.ss_size;
  va_list arguments;
  va_start(arguments, count);
  for (int i = 0; i < count; i++)
    machine->arguments[i] = va_arg(arguments, long);
  va_end(arguments);
}
