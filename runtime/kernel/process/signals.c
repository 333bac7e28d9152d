// Signals. A handler is called from within the system call that lets its signal through.
#include "kernel/process/signals.h"
#include "libc/floats/environment.h"
#include <ksigaction.h>
#include <pthread_impl.h>
#include <sys/wait.h>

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
  int thread;           // that it is for, or 0 if any may take it
  bool is_posted;       // others have had the chance to see it
  siginfo_t information;
};

KEPT static struct k_sigaction actions[LAST_SIGNAL + 1];
static _Thread_local uint64_t blocked;
static uint64_t caught; // the signals that have been given a handler
KEPT static bool has_timer;
KEPT static void (*tell_timers)(void);

static void note_awaited(void) {
  __tine_await_signal(has_timer || caught & ~FAULTS);
  if (tell_timers)
    tell_timers();
}

void signals_await_timer(bool is_set, void (*on_change)(void)) {
  has_timer = is_set;
  tell_timers = on_change;
  note_awaited();
}

static bool is_ignored(int number) {
  return actions[number].handler == SIG_IGN ||
         (actions[number].handler == SIG_DFL && BIT(number) & HARMLESS);
}

void (*signal_action_now(int number))(int) {
  return blocked & BIT(number) || is_ignored(number) ? SIG_IGN : actions[number].handler;
}

// NULL if such a signal is pending already.
static struct pending *add_pending(struct task *task, int thread, const siginfo_t *information) {
  int number = information->si_signo;
  struct pending **link = &task->pending;
  for (; *link && (*link)->information.si_signo <= number; link = &(*link)->next)
    if ((*link)->information.si_signo == number && (*link)->thread == thread &&
        number < FIRST_QUEUED)
      return NULL;
  struct pending *added = untracked_allocate(sizeof *added);
  *added = (struct pending){*link, thread, false, *information};
  return *link = added;
}

void signal_describe_child(const struct task *child, siginfo_t *information) {
  __tine_fill(information, 0, sizeof *information);
  if (!child)
    return;
  int status = child->status;
  bool has_exited = child->life == LIFE_ENDED && WIFEXITED(status);
  information->si_signo = SIGCHLD;
  information->si_code = child->life == LIFE_RUNNING   ? CLD_CONTINUED
                         : child->life == LIFE_STOPPED ? CLD_STOPPED
                         : has_exited                  ? CLD_EXITED
                                                       : CLD_KILLED;
  information->si_pid = child->id;
  information->si_uid = USER;
  information->si_status = child->life == LIFE_RUNNING                 ? SIGCONT
                           : has_exited || child->life == LIFE_STOPPED ? WEXITSTATUS(status)
                                                                       : status;
}

void signals_announce(struct task *child) {
  siginfo_t information;
  signal_describe_child(child, &information);
  if (child->is_unannounced && actions[SIGCHLD].handler != SIG_IGN &&
      (child->life == LIFE_ENDED || !(actions[SIGCHLD].flags & SA_NOCLDSTOP)))
    add_pending(this_task, 0, &information);
  child->is_unannounced = false;
}

bool signals_ignore_children(void) {
  return actions[SIGCHLD].handler == SIG_IGN || actions[SIGCHLD].flags & SA_NOCLDWAIT;
}

// A child's SIGCHLD is sent only once its parent looks for one. So the order of its end and the
// parent's calls matters only then.
static void hear_from_children(void) {
  for (struct task *child = this_task->children; child; child = child->sibling) {
    touch(child, TASK_LIFE, KERNEL_READS);
    signals_announce(child);
  }
}

static bool is_for_this_thread(const struct pending *signal) {
  return !signal->thread || signal->thread == __pthread_self()->tid;
}

// Before a look at the signals of the set, which may be blocked.
static void look_for(uint64_t set) {
  touch(this_task, TASK_HELD_SIGNALS, KERNEL_READS);
  if (set & BIT(SIGCHLD))
    hear_from_children();
}

static bool take_pending(uint64_t set, siginfo_t *information) {
  touch(this_task, TASK_SIGNALS, KERNEL_READS);
  struct pending **link = &this_task->pending;
  while (*link && !(BIT((*link)->information.si_signo) & set && is_for_this_thread(*link)))
    link = &(*link)->next;
  struct pending *taken = *link;
  if (!taken)
    return false;
  if (taken->is_posted) {
    touch(this_task, TASK_SIGNALS, KERNEL_WRITES);
    touch(this_task, TASK_HELD_SIGNALS, KERNEL_WRITES);
  }
  *link = taken->next;
  *information = taken->information;
  __tine_unmap(taken);
  return true;
}

static void stop(int number) {
  if (this_task == &first_task) { // it is taken to be continued at once
    __tine_unpredictable("it is stopped by a signal");
    return;
  }
  task_change_life(LIFE_STOPPED, number << 8 | 0x7f);
  siginfo_t information;
  while (!signal_take(BIT(SIGCONT) | BIT(SIGKILL), &information))
    company_wait(WAIT_OUTSIDE, NULL);
  add_pending(this_task, 0, &information);
  if (information.si_signo == SIGCONT)
    task_change_life(LIFE_RUNNING, 0xffff);
}

static void take_default_action(const siginfo_t *information) {
  int number = information->si_signo;
  // A program means to end so if it raises SIGPIPE itself, or if another process sends the signal.
  // In a pipeline, SIGPIPE is how a writer is told to stop.
  bool is_meant =
      information->si_pid != this_task->id ||
      (number == SIGPIPE && (information->si_code == SI_TKILL || this_task != &first_task));
  if (number == SIGABRT && !is_meant)
    __tine_fail("abort", "SIGABRT was raised");
  if (BIT(number) & CRASHING && !is_meant && !__tine_program.keeps_klee_behaviour)
    __tine_fail("abort", number == SIGPIPE
                             ? "SIGPIPE kills the program: nobody reads what it writes"
                             : "the signal of a crash was raised");
  if (information->si_pid != this_task->id && information->si_code == SI_USER && has_forked)
    __tine_signal_is_sent(0, true);
  if (!(BIT(number) & STOPPING))
    process_exit(0, number, false);
  stop(number);
}

__attribute__((noinline)) static enum delivery
run_handler(siginfo_t *information) __asm__(HANDLER_CALLER);
static enum delivery run_handler(siginfo_t *information) {
  int number = information->si_signo;
  bool is_from_another = information->si_code != SI_KERNEL && information->si_code != SI_TIMER &&
                         (information->si_pid != this_task->id || !__libc_single_threaded);
  struct k_sigaction action = actions[number];
  if (action.handler == SIG_DFL) {
    take_default_action(information);
    return DELIVERY_NONE;
  }
  if (__kernel_is_in_company() && is_from_another)
    __tine_signal_is_sent(number, true);
  note_no_wait(); // the signal could have interrupted the call that it follows
  if (action.flags & SA_RESETHAND)
    actions[number].handler = SIG_DFL;
  uint64_t before = blocked, mask = (uint64_t)action.mask[1] << 32 | action.mask[0];
  blocked |= (mask | (action.flags & SA_NODEFER ? 0 : BIT(number))) & ~UNSTOPPABLE;
  note_awaited();
  signals_deliver(); // Linux stacks the frames of other pending signals on top, so they run first
  struct float_environment floats = __float_environment;
  __float_environment = (struct float_environment){0};
  if (action.flags & SA_SIGINFO) {
    ucontext_t context = {0};
    __tine_copy(&context.uc_sigmask, &before, sizeof before);
    (struct sigaction){.sa_handler = action.handler}.sa_sigaction(number, information, &context);
  } else {
    action.handler(number);
  }
  __float_environment = floats;
  blocked = before;
  note_awaited();
  return action.flags & SA_RESTART ? DELIVERY_RESTARTS : DELIVERY_INTERRUPTS;
}

static void publish_mask(void) {
  uint64_t mask = __libc_single_threaded ? blocked : 0;
  if (this_task->blocked == mask)
    return;
  touch(this_task, TASK_MASK, KERNEL_WRITES);
  this_task->blocked = mask;
}

enum delivery signals_deliver(void) {
  enum delivery strongest = DELIVERY_NONE;
  if (caught & ~blocked & BIT(SIGCHLD))
    hear_from_children();
  for (siginfo_t information; take_pending(~blocked, &information);) {
    enum delivery one =
        is_ignored(information.si_signo) ? DELIVERY_NONE : run_handler(&information);
    strongest = one > strongest ? one : strongest;
  }
  if (__kernel_is_in_company())
    publish_mask();
  return strongest;
}

static enum delivery send_value(struct task *task, int thread, int number, int code,
                                union sigval value) {
  siginfo_t information = {.si_signo = number, .si_code = code};
  information.si_value = value;
  if (code != SI_KERNEL) {
    information.si_pid = this_task->id;
    information.si_uid = USER;
  }
  struct pending *added = add_pending(task, thread, &information);
  touch(task, TASK_MASK, KERNEL_READS);
  if (!added || task != this_task || !is_for_this_thread(added) || blocked & BIT(number))
    touch(task, task->blocked & BIT(number) ? TASK_HELD_SIGNALS : TASK_SIGNALS, KERNEL_WRITES);
  if (added)
    added->is_posted = task != this_task || blocked & BIT(number);
  return task == this_task ? signals_deliver() : DELIVERY_NONE;
}

#define NO_VALUE ((union sigval){.sival_ptr = NULL})

enum delivery signal_send(int number, int code) {
  return send_value(this_task, 0, number, code, NO_VALUE);
}

enum delivery signal_send_value(int number, int code, union sigval value) {
  return send_value(this_task, 0, number, code, value);
}

enum delivery signals_block(uint64_t mask) {
  blocked = mask & ~UNSTOPPABLE;
  note_awaited();
  return this_task->pending || this_task->children ? signals_deliver() : DELIVERY_NONE;
}

uint64_t signals_caught(void) { return caught & ~blocked; }

void signals_reset(void) {
  for (int number = 1; number <= LAST_SIGNAL; number++)
    if (actions[number].handler != SIG_IGN)
      actions[number] = (struct k_sigaction){0};
  caught = 0;
  note_awaited();
}

void signals_inherit(uint64_t mask) { blocked = mask; }

uint64_t signals_blocked(void) { return blocked; }

// `selector` is as kill's first argument.
static bool is_selected(const struct task *task, int selector) {
  if (selector > 0)
    return task->id == selector;
  return selector == -1 ? task != this_task
                        : group_of(task) == (selector ? -selector : group_of(this_task));
}

// The caller comes last, since the signal may end it.
static long send_to(int selector, int thread, int number, int code, union sigval value) {
  bool is_valid = (unsigned)number <= LAST_SIGNAL, has_target = false, has_self = false;
  for (struct task *task = &first_task; task; task = task->next) {
    if (!fork_on(is_selected(task, selector)))
      continue;
    has_target = true;
    has_self |= task == this_task;
    if (task != this_task && is_valid && number)
      send_value(task, thread, (int)__tine_split(number), code, value);
  }
  if (!has_target || selector == -1)
    __tine_unpredictable("it signals a process that is not its own");
  if (has_self && is_valid && number)
    send_value(this_task, thread, (int)__tine_split(number), code, value);
  return !has_target ? -ESRCH : is_valid ? 0 : -EINVAL;
}

// Within a process, its first thread has the first process's id.
static long send_to_thread(int thread, int number) {
  bool is_own = (unsigned)(thread - KERNEL_PROCESS_ID) < MOST_THREADS;
  if (thread <= 0)
    return -EINVAL;
  return send_to(is_own ? this_task->id : thread, is_own ? thread : KERNEL_PROCESS_ID, number,
                 SI_TKILL, NO_VALUE);
}

static long change_action(int number, const struct k_sigaction *action, struct k_sigaction *old) {
  if ((number < 1) | (number > LAST_SIGNAL))
    return -EINVAL;
  number = (int)__tine_split(number);
  if (action && BIT(number) & UNSTOPPABLE)
    return -EINVAL;
  struct k_sigaction before = actions[number];
  if (action && number == SIGCHLD && !(blocked & BIT(SIGCHLD))) {
    hear_from_children();
    signals_deliver();
  }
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

bool signal_take(uint64_t set, siginfo_t *information) {
  look_for(set);
  return take_pending(set, information);
}

uint64_t signals_pending(void) {
  uint64_t set = 0;
  look_for(blocked);
  for (const struct pending *signal = this_task->pending; signal; signal = signal->next)
    set |= is_for_this_thread(signal) ? BIT(signal->information.si_signo) : 0;
  return set & blocked;
}

static long wait_for_signal(uint64_t set, siginfo_t *result, const long timeout[2]) {
  struct moment deadline;
  if (timeout && !deadline_from(timeout, &deadline))
    return -EINVAL;
  uint64_t before = blocked;
  siginfo_t information;
  long waited = WOKEN;
  blocked |= set & ~UNSTOPPABLE;
  while (waited == WOKEN && !signal_take(set, &information))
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

SYSTEM_CALL(kill) { return send_to((int)a, 0, (int)b, SI_USER, NO_VALUE); }
SYSTEM_CALL(tkill) { return send_to_thread((int)a, (int)b); }
SYSTEM_CALL(tgkill) { return send_to_thread((int)b, (int)c); }
SYSTEM_CALL(rt_sigqueueinfo) {
  return send_to((int)a, 0, (int)b, SI_QUEUE, ((const siginfo_t *)c)->si_value);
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
  *(uint64_t *)a = signals_pending();
  return 0;
}
