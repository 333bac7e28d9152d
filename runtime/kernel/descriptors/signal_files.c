// signalfd: signals that are read from a descriptor, whose detail is their set.
#include "kernel/files/files.h"
#include "kernel/process/signals.h"
#include <poll.h>
#include <sys/signalfd.h>

static long read_signals(struct file *file, const struct iovec *parts, int count) {
  size_t room = parts_measure(parts, count), done = 0;
  if (room < sizeof(struct signalfd_siginfo))
    return -EINVAL;
  for (siginfo_t taken; room - done >= sizeof(struct signalfd_siginfo);) {
    if (!signal_take(*(uint64_t *)file->detail, &taken)) {
      long waited = done || file->flags & O_NONBLOCK ? -EAGAIN : wait_until(NULL, true);
      if (waited < 0)
        return done ? (long)done : waited;
      continue;
    }
    bool is_child = taken.si_signo == SIGCHLD;
    struct signalfd_siginfo record = {.ssi_signo = taken.si_signo,
                                      .ssi_code = taken.si_code,
                                      .ssi_pid = taken.si_pid,
                                      .ssi_uid = taken.si_uid,
                                      .ssi_status = is_child ? taken.si_status : 0,
                                      .ssi_int = is_child ? 0 : taken.si_int,
                                      .ssi_ptr = is_child ? 0 : (uintptr_t)taken.si_ptr};
    done += parts_scatter(parts, count, done, (const char *)&record, sizeof record);
  }
  return (long)done;
}

static int poll_signals(struct file *file) {
  return signals_pending() & *(uint64_t *)file->detail ? POLLIN : 0;
}

static const struct file_operations operations = {
    .read = read_signals, .write = refuse_transfer, .poll = poll_signals};

SYSTEM_CALL(signalfd4) {
  const struct file *file = file_of((int)a);
  if ((int)a != -1 && !file)
    return -EBADF;
  if (d & ~(SFD_CLOEXEC | SFD_NONBLOCK) || (file && file->operations != &operations))
    return -EINVAL;
  uint64_t *set = file ? file->detail : kernel_allocate(sizeof *set);
  *set = *(const uint64_t *)b;
  return file ? (int)a : open_anonymous(&operations, (int)d, set);
}
