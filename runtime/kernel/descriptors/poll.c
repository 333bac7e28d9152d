// poll and select.
#include "kernel/files/files.h"
#include "kernel/process/signals.h"
#include <poll.h>

enum { MICROSECOND = 1000, MILLISECOND = 1000000, SET_COUNT = 3, WORD_BITS = 8 * sizeof(long) };

// A call that finds one thing, and has nothing else to report, would have waited for it.
int file_events(struct file *file, int wanted) {
  int events = file->operations->poll ? file->operations->poll(file) : POLLIN | POLLOUT;
  events |= (events & POLLIN ? POLLRDNORM : 0) | (events & POLLOUT ? POLLWRNORM : 0);
  if (!surely((events & ~wanted & POLLIN) == 0) || !surely((events & wanted & POLLOUT) == 0))
    note_no_wait();
  return events & wanted;
}

long wait_for_events(long (*count_ready)(void *context), void *context,
                     const struct moment *deadline, const uint64_t *mask) {
  uint64_t before = signals_blocked();
  long result = count_ready(context);
  if (!result && mask && signals_block(*mask) != DELIVERY_NONE)
    result = -EINTR;
  while (!result && (result = wait_until(deadline, false)) == WOKEN)
    result = count_ready(context);
  if (!surely(result == 1) || (deadline && !surely(moment_is_before(system_clock.now, *deadline))))
    note_no_wait();
  if (mask)
    signals_block(before);
  return result;
}

const struct moment *deadline_in(int milliseconds, struct moment *deadline) {
  if (milliseconds < 0)
    return NULL;
  struct moment duration = {milliseconds / 1000, (long)(milliseconds % 1000) * MILLISECOND};
  *deadline = moment_after(system_clock.now, duration);
  return deadline;
}

struct polling {
  struct pollfd *items;
  unsigned count;
};

static long count_polled(void *context) {
  const struct polling *polling = context;
  long ready = 0;
  for (unsigned i = 0; i < polling->count; i++) {
    struct pollfd *item = &polling->items[i];
    struct file *file = file_of(item->fd);
    if (file)
      item->revents = (short)file_events(file, item->events | POLLERR | POLLHUP);
    else
      item->revents = item->fd < 0 ? 0 : POLLNVAL;
    ready += item->revents != 0;
  }
  return ready;
}

static long poll_items(struct pollfd *items, unsigned count, const struct moment *deadline,
                       const uint64_t *mask) {
  if (count > (unsigned)process.descriptor_limit)
    return -EINVAL;
  return wait_for_events(count_polled, &(struct polling){items, count}, deadline, mask);
}

struct selection {
  int count;
  unsigned long *sets[SET_COUNT], ready[SET_COUNT][MOST_DESCRIPTORS / WORD_BITS];
};

static long count_selected(void *context) {
  static const int wanted[SET_COUNT] = {POLLIN | POLLHUP | POLLERR, POLLOUT | POLLERR, POLLPRI};
  struct selection *selection = context;
  long ready = 0;
  for (int set = 0; set < SET_COUNT; set++)
    for (int descriptor = 0; selection->sets[set] && descriptor < selection->count; descriptor++) {
      unsigned long word = descriptor / WORD_BITS, bit = 1UL << descriptor % WORD_BITS;
      if (!(selection->sets[set][word] & bit))
        continue;
      struct file *file = file_of(descriptor);
      if (!file)
        return -EBADF;
      if (file_events(file, wanted[set])) {
        selection->ready[set][word] |= bit;
        ready++;
      }
    }
  return ready;
}

// Linux stores what is left of a timeout. No call is instant, so a loop on it comes to an end.
static void store_time_left(struct moment deadline, long timeout[2]) {
  struct moment end = moment_after(system_clock.now, (struct moment){0, MILLISECOND});
  struct moment left = {0};
  if (moment_is_before(end, deadline)) {
    __tine_unpredictable("it is told how much of a timeout is left");
    left = time_until(moment_after(deadline, (struct moment){-1, SECOND - MILLISECOND}));
  }
  timeout[0] = (long)left.seconds;
  timeout[1] = left.nanoseconds;
}

// `timeout` is in seconds and nanoseconds.
static long select_from(int count, long reading, long writing, long others, long timeout[2],
                        const uint64_t *mask) {
  struct moment deadline;
  if (count < 0 || (timeout && !deadline_from(timeout, &deadline)))
    return -EINVAL;
  struct selection selection = {
      (int)at_most(count, MOST_DESCRIPTORS),
      {(unsigned long *)reading, (unsigned long *)writing, (unsigned long *)others},
      {{0}}};
  long ready = wait_for_events(count_selected, &selection, timeout ? &deadline : NULL, mask);
  size_t bytes = (selection.count + WORD_BITS - 1) / WORD_BITS * sizeof(long);
  for (int set = 0; set < SET_COUNT && ready >= 0; set++)
    if (selection.sets[set])
      __tine_copy(selection.sets[set], selection.ready[set], bytes);
  if (timeout)
    store_time_left(deadline, timeout);
  return ready;
}

SYSTEM_CALL(poll) {
  return poll_items((struct pollfd *)a, b, deadline_in((int)c, &(struct moment){0}), NULL);
}

SYSTEM_CALL(ppoll) {
  struct moment deadline;
  if (c && !deadline_from((const long *)c, &deadline))
    return -EINVAL;
  return poll_items((struct pollfd *)a, b, c ? &deadline : NULL, (const uint64_t *)d);
}

SYSTEM_CALL(select) {
  enum { PER_SECOND = SECOND / MICROSECOND };
  long *given = (long *)e;
  if (!given)
    return select_from((int)a, b, c, d, NULL, NULL);
  long seconds = given[0] + given[1] / PER_SECOND;
  long timeout[2] = {((given[0] > 0) & (seconds < 0)) ? given[0] : seconds,
                     given[1] % PER_SECOND * MICROSECOND};
  long ready = select_from((int)a, b, c, d, timeout, NULL);
  given[0] = timeout[0];
  given[1] = timeout[1] / MICROSECOND;
  return ready;
}

SYSTEM_CALL(pselect6) {
  return select_from((int)a, b, c, d, (long *)e, f ? *(const uint64_t *const *)f : NULL);
}
