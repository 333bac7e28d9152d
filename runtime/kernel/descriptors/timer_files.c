// timerfd: a timer whose expirations are read from a descriptor.
#include "kernel/files/files.h"
#include "kernel/process/timers.h"
#include <poll.h>
#include <sys/timerfd.h>

static long read_timer(struct file *file, const struct iovec *parts, int count) {
  uint64_t expirations;
  if (parts_measure(parts, count) < sizeof expirations)
    return -EINVAL;
  for (long waited; !(expirations = timer_expirations(file->detail, true));)
    if ((waited = file->flags & O_NONBLOCK ? -EAGAIN : wait_for(WAIT_DESCRIPTOR, NULL, true)) < 0)
      return waited;
  return (long)parts_scatter(parts, count, 0, (const char *)&expirations, sizeof expirations);
}

static int poll_timer(struct file *file) {
  return timer_expirations(file->detail, false) ? POLLIN : 0;
}

static void close_timer(struct file *file) {
  struct timer *timer = file->detail;
  if (timer->creator == this_task) {
    timer_disarm(timer);
    __tine_unmap(timer);
  } else {
    timer->expirations++; // so that it ends no wait of its creator's
  }
}

static const struct file_operations operations = {
    .read = read_timer, .write = refuse_transfer, .poll = poll_timer, .close = close_timer};

static long change(int descriptor, int flags, const long setting[4], long old[4]) {
  const struct file *file = file_of(descriptor);
  if (!file)
    return -EBADF;
  if (file->operations != &operations || flags & ~(TFD_TIMER_ABSTIME | TFD_TIMER_CANCEL_ON_SET))
    return -EINVAL;
  return timer_change(file->detail, flags & TFD_TIMER_ABSTIME, 1, setting, old);
}

SYSTEM_CALL(timerfd_create) {
  int clock = (int)a, flags = (int)b;
  if ((clock != CLOCK_REALTIME && clock != CLOCK_MONOTONIC && clock != CLOCK_BOOTTIME) ||
      flags & ~(TFD_CLOEXEC | TFD_NONBLOCK))
    return -EINVAL;
  struct timer *timer = kernel_allocate(sizeof *timer);
  timer->clock = clock;
  timer->creator = this_task;
  return open_anonymous(&operations, flags, timer);
}

SYSTEM_CALL(timerfd_settime) {
  return c ? change((int)a, (int)b, (const long *)c, (long *)d) : -EFAULT;
}

SYSTEM_CALL(timerfd_gettime) { return change((int)a, 0, NULL, (long *)b); }
