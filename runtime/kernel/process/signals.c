// Signals. A handler is called from within the system call that lets its signal through.
#include "kernel/process/signals.h"
#include <ksigaction.h>
#include <pthread_impl.h>

enum { LAST_SIGNAL = 64, FIRST_QUEUED = 32 };
#define BIT(number) (UINT64_C(1) << ((number) - 1))
#define UNSTOPPABLE (BIT(SIGKILL) | BIT(SIGSTOP))
#define HARMLESS (BIT(SIGCHLD) | BIT(SIGCONT) | BIT(SIGURG) | BIT(SIGWINCH))
#define CRASHING                                                                         \
  (BIT(SIGSEGV) | BIT(SIGBUS) | BIT(SIGFPE) | BIT(SIGILL) | BIT(SIGTRAP) | BIT(SIGSYS) | \
   BIT(SIGPIPE))
#define STOPPING (BIT(SIGSTOP) | BIT(SIGTSTP) | BIT(SIGTTIN) | BIT(SIGTTOU))
#define FAULTS (BIT(SIGSEGV) | BIT(SIGBUS) | BIT(SIGFPE) | BIT(SIGILL) | BIT(SIGABRT))

struct pending {
  struct pending *next; // by number, and then in the order sent
  int number, code;
  union sigval value;
};

static struct k_sigaction actions[LAST_SIGNAL + 1];
static struct pending *pending;
static _Thread_local uint64_t blocked;
static uint64_t caught; // the signals that have been given a handler
static bool has_timer;

static void note_awaited(void) { __tine_await_signal(has_timer || caught & ~FAULTS); }

void signals_await_timer(bool is_set) {
  has_timer = is_set;
  note_awaited();
}

static bool is_ignored(int number) {
  return actions[number].handler == SIG_IGN ||
         (actions[number].handler == SIG_DFL && BIT(number) & HARMLESS);
}

// Takes the first pending signal of the set, if there is one.
static bool take_pending(uint64_t set, siginfo_t *information) {
  struct pending **link = &pending;
  while (*link && !(BIT((*link)->number) & set))
    link = &(*link)->next;
  struct pending *taken = *link;
  if (!taken)
    return false;
  *link = taken->next;
  __tine_fill(information, 0, sizeof *information);
  information->si_signo = taken->number;
  information->si_code = taken->code;
  information->si_value = taken->value;
  if (taken->code != SI_KERNEL) {
    information->si_pid = KERNEL_PROCESS_ID;
    information->si_uid = USER;
  }
  __tine_unmap(taken);
  return true;
}

static _Noreturn void take_default_action(const siginfo_t *information) {
  int number = information->si_signo;
  // A program that raises SIGPIPE itself means to end so.
  bool is_meant = number == SIGPIPE && information->si_code == SI_TKILL;
  if (number == SIGABRT)
    __tine_fail("abort", "SIGABRT was raised");
  if (BIT(number) & CRASHING && !is_meant && !__tine_program.keeps_klee_behaviour)
    __tine_fail("abort", number == SIGPIPE
                             ? "SIGPIPE kills the program: nobody reads what it writes"
                             : "the signal of a crash was raised");
  if (BIT(number) & STOPPING)
    __tine_unsupported("a signal that stops the process");
  __tine_exit(128 + number, 0);
}

static enum delivery deliver(void);

static enum delivery run_handler(siginfo_t *information) {
  int number = information->si_signo;
  struct k_sigaction action = actions[number];
  if (action.handler == SIG_DFL)
    take_default_action(information);
  if (action.flags & SA_RESETHAND)
    actions[number].handler = SIG_DFL;
  uint64_t before = blocked, mask = (uint64_t)action.mask[1] << 32 | action.mask[0];
  blocked |= (mask | (action.flags & SA_NODEFER ? 0 : BIT(number))) & ~UNSTOPPABLE;
  deliver(); // Linux stacks the frames of other pending signals on top, so they run first
  if (action.flags & SA_SIGINFO) {
    ucontext_t context = {0};
    __tine_copy(&context.uc_sigmask, &before, sizeof before);
    (struct sigaction){.sa_handler = action.handler}.sa_sigaction(number, information, &context);
  } else {
    action.handler(number);
  }
  blocked = before;
  return action.flags & SA_RESTART ? DELIVERY_RESTARTS : DELIVERY_INTERRUPTS;
}

static enum delivery deliver(void) {
  enum delivery strongest = DELIVERY_NONE;
  for (siginfo_t information; take_pending(~blocked, &information);) {
    enum delivery one =
        is_ignored(information.si_signo) ? DELIVERY_NONE : run_handler(&information);
    strongest = one > strongest ? one : strongest;
  }
  return strongest;
}

static enum delivery send_value(int number, int code, union sigval value) {
  struct pending **link = &pending;
  for (; *link && (*link)->number <= number; link = &(*link)->next)
    if ((*link)->number == number && number < FIRST_QUEUED)
      return DELIVERY_NONE;
  struct pending *added = kernel_allocate(sizeof *added);
  *added = (struct pending){*link, number, code, value};
  *link = added;
  return deliver();
}

enum delivery signal_send(int number, int code) {
  return send_value(number, code, (union sigval){.sival_ptr = NULL});
}

enum delivery signals_block(uint64_t mask) {
  blocked = mask & ~UNSTOPPABLE;
  return pending ? deliver() : DELIVERY_NONE;
}

void signals_inherit(uint64_t mask) { blocked = mask; }

uint64_t signals_blocked(void) { return blocked; }

// Process 0 is the caller's group, which holds no other process.
static long send_to(int process, int number, int code, union sigval value) {
  if ((process != KERNEL_PROCESS_ID) & (process != -KERNEL_PROCESS_ID) & (process != 0)) {
    __tine_unpredictable("it signals another process");
    return -ESRCH;
  }
  if ((unsigned)number > LAST_SIGNAL)
    return -EINVAL;
  if (number)
    send_value((int)__tine_split(number), code, value);
  return 0;
}

// A signal to the calling thread is as one to the process, since its handler runs at once.
static long send_to_thread(int thread, int number) {
  bool is_own = thread != KERNEL_PROCESS_ID && thread == __pthread_self()->tid;
  return send_to(is_own ? KERNEL_PROCESS_ID : thread, number, SI_TKILL,
                 (union sigval){.sival_ptr = NULL});
}

static long change_action(int number, const struct k_sigaction *action, struct k_sigaction *old) {
  if ((number < 1) | (number > LAST_SIGNAL))
    return -EINVAL;
  number = (int)__tine_split(number);
  if (action && BIT(number) & UNSTOPPABLE)
    return -EINVAL;
  struct k_sigaction before = actions[number];
  if (action) {
    actions[number] = *action;
    caught &= ~BIT(number);
    if (fork_on(action->handler != SIG_DFL && action->handler != SIG_IGN))
      caught |= BIT(number);
    note_awaited();
  }
  for (siginfo_t dropped; action && is_ignored(number) && take_pending(BIT(number), &dropped);)
    continue;
  if (old)
    *old = before;
  return 0;
}

static long change_mask(int how, const uint64_t *set, uint64_t *old) {
  uint64_t before = blocked, after = blocked;
  if (set && how != SIG_BLOCK && how != SIG_UNBLOCK && how != SIG_SETMASK)
    return -EINVAL;
  if (set)
    after = how == SIG_BLOCK ? before | *set : how == SIG_UNBLOCK ? before & ~*set : *set;
  if (old)
    *old = before;
  signals_block(after);
  return 0;
}

static long suspend(uint64_t mask) {
  uint64_t before = blocked;
  if (signals_block(mask) == DELIVERY_NONE)
    while (wait_until(NULL, false) == WOKEN)
      continue;
  signals_block(before);
  return -EINTR;
}

static long wait_for_signal(uint64_t set, siginfo_t *result, const long timeout[2]) {
  struct moment deadline;
  if (timeout && !deadline_from(timeout, &deadline))
    return -EINVAL;
  uint64_t before = blocked;
  siginfo_t information;
  long waited = WOKEN;
  blocked |= set & ~UNSTOPPABLE;
  while (waited == WOKEN && !take_pending(set, &information))
    waited = wait_until(timeout ? &deadline : NULL, false);
  signals_block(before);
  if (waited != WOKEN)
    return waited ? waited : -EAGAIN;
  if (result)
    *result = information;
  return information.si_signo;
}

// Handlers run on the one stack, but the setting is kept.
static long change_stack(const stack_t *stack, stack_t *old) {
  static stack_t current = {.ss_flags = SS_DISABLE};
  stack_t before = current;
  if (stack)
    current = stack->ss_flags & SS_DISABLE ? (stack_t){.ss_flags = SS_DISABLE} : *stack;
  if (old)
    *old = before;
  return 0;
}

// The engine runs sigsetjmp itself, and then calls this on each of its returns.
void __kernel_after_sigsetjmp(char *buffer, int saves_mask, int result) {
  enum { MASK_OFFSET = 72 }; // past what the engine keeps, and within glibc's jmp_buf
  if (saves_mask && result)
    signals_block(*(uint64_t *)(buffer + MASK_OFFSET));
  else if (saves_mask)
    *(uint64_t *)(buffer + MASK_OFFSET) = blocked;
}

#define NO_VALUE ((union sigval){.sival_ptr = NULL})

SYSTEM_CALL(kill) { return send_to((int)a, (int)b, SI_USER, NO_VALUE); }
SYSTEM_CALL(tkill) { return send_to_thread((int)a, (int)b); }
SYSTEM_CALL(tgkill) { return send_to_thread((int)b, (int)c); }
SYSTEM_CALL(rt_sigqueueinfo) {
  return send_to((int)a, (int)b, SI_QUEUE, ((const siginfo_t *)c)->si_value);
}
SYSTEM_CALL(rt_sigaction) {
  return change_action((int)a, (const struct k_sigaction *)b, (struct k_sigaction *)c);
}
SYSTEM_CALL(rt_sigprocmask) { return change_mask((int)a, (const uint64_t *)b, (uint64_t *)c); }
SYSTEM_CALL(rt_sigsuspend) { return suspend(*(const uint64_t *)a); }
SYSTEM_CALL(pause) { return suspend(blocked); }
SYSTEM_CALL(rt_sigtimedwait) {
  return wait_for_signal(*(const uint64_t *)a, (siginfo_t *)b, (const long *)c);
}
SYSTEM_CALL(sigaltstack) { return change_stack((const stack_t *)a, (stack_t *)b); }

SYSTEM_CALL(rt_sigpending) {
  uint64_t set = 0;
  for (const struct pending *signal = pending; signal; signal = signal->next)
    set |= BIT(signal->number);
  *(uint64_t *)a = set;
  return 0;
}
