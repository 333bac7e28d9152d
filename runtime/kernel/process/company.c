// System calls while there are other threads or processes. Each call is one step, and so is each
// further look after a wait. Time passes only when nobody can go on.
#include "kernel/interrupts.h"
#include "kernel/process/signals.h"
#include "threads/cancel.h"

struct sleeper {
  struct sleeper *next;
  struct moment end;
  bool is_due;
};

KEPT bool __kernel_has_company;
UNTRACKED static struct sleeper *sleepers;
// Each process has a clock of its own, and they are kept together by this.
UNTRACKED static struct moment latest;

void company_begin(void) {
  if (!__kernel_has_company) // other threads may be reading it
    __kernel_has_company = true;
}

static void share_time(void) {
  if (moment_is_before(latest, system_clock.now))
    latest = system_clock.now;
  else if (moment_is_before(system_clock.now, latest))
    system_clock.now = latest;
}

void company_enter(void) { __tine_step(NULL, 0, WAIT_CALL, 0); }

// A signal is taken at the start and the end of each call. Once another thread or process is known
// to send one, its handler may also come between two accesses: the thread waits for it there.
static uint64_t sent_signals;

static void await_signal(void) {
  if (!(signals_caught() & sent_signals))
    __tine_silent_exit();
  company_enter();
  while (signals_deliver() == DELIVERY_NONE)
    company_wait(WAIT_SIGNAL, NULL);
  __tine_end_call();
}

static void allow_handlers(void) {
  static void (*allowed[_NSIG])(int);
  for (uint64_t rest = signals_caught(); rest; rest &= rest - 1) {
    int number = __builtin_ctzll(rest) + 1;
    if (allowed[number] == signal_action_now(number))
      continue;
    allowed[number] = signal_action_now(number);
    if (__tine_signal_is_sent(number, false)) {
      sent_signals |= rest & -rest;
      interrupt_allow(await_signal, allowed[number], NULL, 0);
    }
  }
}

long __kernel_call_in_company(__system_call *call, long a, long b, long c, long d, long e, long f) {
  do
    company_enter();
  while (signals_deliver() != DELIVERY_NONE);
  // A signal that comes after that look interrupts the call, so the look counts even if it waits.
  if (signals_caught())
    company_enter();
  if (has_forked)
    share_time();
  long result = call(a, b, c, d, e, f);
  if (has_forked)
    share_time();
  signals_deliver();
  allow_handlers();
  __tine_end_call();
  return result;
}

static void unlist(const struct sleeper *sleeper) {
  struct sleeper **link = &sleepers;
  while (*link != sleeper)
    link = &(*link)->next;
  *link = sleeper->next;
}

static void wake_first_sleepers(void) {
  struct moment first = sleepers->end;
  for (const struct sleeper *each = sleepers->next; each; each = each->next)
    if (moment_is_before(each->end, first))
      first = each->end;
  for (struct sleeper *each = sleepers; each; each = each->next)
    if (!moment_is_before(first, each->end)) {
      touch(each, 0, KERNEL_WRITES);
      each->is_due = true;
      unlist(each);
    }
  __tine_note_fixed("delays");
}

// A request to cancel the thread interrupts the wait, as a signal would.
static void wait_once(unsigned flags, enum delivery *delivery) {
  if (!delivery || !__thread_wait_in_point)
    __tine_step(NULL, 0, flags, 0);
  else if (__thread_wait_in_point(flags))
    *delivery = DELIVERY_INTERRUPTS;
}

static bool wait_for_end(enum step_wait reason, const struct moment *end, enum delivery *delivery) {
  if (!end) {
    wait_once(reason, delivery);
    return false;
  }
  // Among the threads of one process, a sleep only lets the others run.
  if ((reason == WAIT_SLEEP && !has_forked) || !moment_is_before(system_clock.now, *end) ||
      __tine_is_idle())
    return true;
  struct sleeper *own = untracked_allocate(sizeof *own);
  *own = (struct sleeper){sleepers, *end, false};
  sleepers = own;
  touch(own, 0, KERNEL_AWAITS);
  wait_once(reason | STEP_TRIES, delivery);
  if (__tine_is_idle() && !own->is_due) {
    wake_first_sleepers();
    company_enter();
  }
  bool is_due = own->is_due;
  if (!is_due)
    unlist(own);
  __tine_unmap(own);
  return is_due;
}

bool company_wait(enum step_wait reason, const struct moment *end) {
  return wait_for_end(reason, end, NULL);
}

bool wait_in_company(enum step_wait reason, const struct moment *end, enum delivery *delivery) {
  *delivery = signals_deliver();
  if (*delivery == DELIVERY_NONE)
    return wait_for_end(reason, end, delivery);
  company_enter();
  return false;
}
