#include "kernel/process/timers.h"

#include "kernel/interrupts.h"

KEPT static struct timer *armed;
KEPT static const struct task *owner; // of that list, which a child starts without
static bool is_same_image;            // as when it was last changed

static bool is_zero(struct moment duration) { return !duration.seconds & !duration.nanoseconds; }

static void unlink_timer(struct timer *timer) {
  struct timer **link = &armed;
  while (*link && *link != timer)
    link = &(*link)->next;
  if (*link)
    *link = timer->next;
  timer->is_armed = false;
}

// Drops what fork or exec has not kept. A descriptor's timer stays its creator's.
static void claim_timers(void) {
  if (owner == this_task && is_same_image)
    return;
  for (struct timer *timer = armed, *next; timer; timer = next) {
    next = timer->next;
    if (!timer->creator && (owner != this_task || timer->code == SI_TIMER)) {
      timer->is_armed = false;
      timer->interval = (struct moment){0, 0};
    }
    if (!timer->is_armed && owner == this_task)
      unlink_timer(timer);
  }
  armed = owner == this_task ? armed : NULL;
  owner = this_task;
  is_same_image = true;
}

static void check_creator(const struct timer *timer) {
  claim_timers();
  if (timer->creator && timer->creator != this_task)
    __tine_unsupported("a timerfd of another process");
}

static void link_timer(struct timer *timer) {
  struct timer **link = &armed;
  while (*link && !moment_is_before(timer->expiry, (*link)->expiry))
    link = &(*link)->next;
  timer->next = *link;
  timer->is_armed = true;
  *link = timer;
}

static int64_t nanoseconds_in(struct moment duration) {
  const int64_t longest = INT64_MAX / SECOND / 4;
  return (duration.seconds < longest ? duration.seconds : longest) * SECOND + duration.nanoseconds;
}

// The clock has reached its expiry, and may have passed several of its intervals.
static void expire(struct timer *timer) {
  unlink_timer(timer);
  timer->expirations++;
  if (is_zero(timer->interval))
    return;
  timer->expiry = moment_after(timer->expiry, timer->interval);
  if (!moment_is_before(system_clock.now, timer->expiry)) {
    int64_t late = -nanoseconds_in(time_until(timer->expiry));
    int64_t interval = nanoseconds_in(timer->interval), left = interval - late % interval;
    timer->expirations += (uint64_t)(late / interval) + 1;
    timer->expiry =
        moment_after(system_clock.now, (struct moment){left / SECOND, (long)(left % SECOND)});
  }
  link_timer(timer);
}

static bool is_due(const struct timer *timer) {
  return timer->is_armed && !timer->counts_computation &&
         !moment_is_before(system_clock.now, timer->expiry);
}

static bool can_end_wait(const struct timer *timer) {
  return !timer->counts_computation && (timer->signal || !timer->expirations);
}

// The first whose handler could run now, unless one before it would end the process.
static struct timer *first_caught(void) {
  claim_timers();
  for (struct timer *timer = armed; timer; timer = timer->next) {
    void (*action)(int) = timer->signal ? signal_action_now(timer->signal) : SIG_IGN;
    if (action != SIG_IGN)
      return action == SIG_DFL ? NULL : timer;
  }
  return NULL;
}

static enum delivery ring_due(void);
static void ring_early(void);

static void allow_handler(void) {
  const struct timer *timer = first_caught();
  interrupt_allow(ring_early, timer ? signal_action_now(timer->signal) : NULL,
                  timer ? timer->value.sival_ptr : NULL,
                  INTERRUPT_IS_CERTAIN | (timer && timer->is_brief ? INTERRUPT_IS_SOON : 0));
}

static void note_change(void) {
  const struct timer *first = armed;
  while (first && !can_end_wait(first))
    first = first->next;
  system_clock.ring = first ? ring_due : NULL;
  if (first)
    system_clock.alarm = first->expiry;
  signals_await_timer(armed != NULL, allow_handler);
}

static enum delivery ring(struct timer *timer) {
  if (timer->signal)
    timer->expirations = 0;
  expire(timer);
  note_change();
  return timer->signal ? signal_send_value(timer->signal, timer->code, timer->value)
                       : DELIVERY_NONE;
}

// A handler that reads the clock could keep its own timer due for ever, so only one rings.
static enum delivery ring_due(void) {
  claim_timers();
  struct timer *timer = armed;
  while (timer && !(is_due(timer) && can_end_wait(timer)))
    timer = timer->next;
  if (timer)
    return ring(timer);
  note_change();
  return DELIVERY_NONE;
}

static long ring_first(UNUSED long a, UNUSED long b, UNUSED long c, UNUSED long d, UNUSED long e,
                       UNUSED long f) {
  struct timer *timer = first_caught();
  if (!timer) {
    allow_handler();
    return 0;
  }
  if (moment_is_before(system_clock.now, timer->expiry))
    system_clock.now = timer->expiry;
  return ring(timer);
}

static void ring_early(void) {
  if (__kernel_is_in_company())
    __kernel_call_in_company(ring_first, 0, 0, 0, 0, 0, 0);
  else
    ring_first(0, 0, 0, 0, 0, 0);
}

void timer_disarm(struct timer *timer) {
  claim_timers();
  unlink_timer(timer);
  note_change();
}

uint64_t timer_expirations(struct timer *timer, bool takes) {
  check_creator(timer);
  if (is_due(timer))
    expire(timer);
  uint64_t count = timer->expirations;
  if (takes)
    timer->expirations = 0;
  note_change();
  return count;
}

static void describe(struct timer *timer, long unit, long setting[4]) {
  if (!timer->signal && is_due(timer))
    expire(timer);
  struct moment left = {0, timer->is_armed ? unit : 0};
  if (timer->is_armed && moment_is_before(system_clock.now, timer->expiry))
    left = time_until(timer->expiry);
  setting[0] = (long)timer->interval.seconds;
  setting[1] = timer->interval.nanoseconds / unit;
  setting[2] = (long)left.seconds;
  setting[3] = left.nanoseconds / unit;
}

static void arm(struct timer *timer, bool is_absolute, struct moment first,
                struct moment interval) {
  unlink_timer(timer);
  timer->expirations = 0;
  timer->interval = (struct moment){0, 0};
  if (fork_on(is_zero(first)))
    return;
  timer->interval = interval;
  timer->expiry =
      is_absolute ? (struct moment){first.seconds - clock_start(timer->clock), first.nanoseconds}
                  : moment_after(system_clock.now, first);
  timer->is_brief = surely(time_until(timer->expiry).seconds < 1);
  link_timer(timer);
}

long timer_change(struct timer *timer, bool is_absolute, long unit, const long setting[4],
                  long old[4]) {
  for (int i = 0; setting && i < 4; i += 2)
    if ((setting[i] < 0) | ((unsigned long)setting[i + 1] >= (unsigned long)(SECOND / unit)))
      return -EINVAL;
  long before[4];
  check_creator(timer);
  describe(timer, unit, before);
  if (setting)
    arm(timer, is_absolute, (struct moment){setting[2], setting[3] * unit},
        (struct moment){setting[0], setting[1] * unit});
  note_change();
  if (old)
    __tine_copy(old, before, sizeof before);
  return 0;
}
