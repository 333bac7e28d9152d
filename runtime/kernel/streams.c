// The three standard descriptors: an empty input and two outputs, none of them a terminal.
#include "engine.h"
#include "kernel/calls.h"
#include <errno.h>
#include <sys/ioctl.h>
#include <sys/uio.h>
#include <unistd.h>

enum { DESCRIPTOR_COUNT = 3 };

static char closed[DESCRIPTOR_COUNT];

static int is_open(int descriptor) {
  return (unsigned)descriptor < DESCRIPTOR_COUNT && !closed[descriptor];
}

static int is_writable(int descriptor) { return descriptor != STDIN_FILENO && is_open(descriptor); }

long __kernel_read(int descriptor) {
  return descriptor == STDIN_FILENO && is_open(descriptor) ? 0 : -EBADF;
}

long __kernel_write(int descriptor, const void *bytes, unsigned long length) {
  return __kernel_writev(descriptor, &(struct iovec){(void *)bytes, length}, 1);
}

long __kernel_writev(int descriptor, const struct iovec *parts, int count) {
  if (!is_writable(descriptor))
    return -EBADF;
  if (count < 0)
    return -EINVAL;
  int stream = (int)__tine_split(descriptor);
  size_t total = 0;
  for (int i = 0; i < count; i++) {
    if (parts[i].iov_len)
      __tine_output(stream, parts[i].iov_base, parts[i].iov_len);
    total += parts[i].iov_len;
  }
  return (long)total;
}

long __kernel_seek(int descriptor) { return is_open(descriptor) ? -ESPIPE : -EBADF; }

long __kernel_ioctl(int descriptor, unsigned request) {
  if (!is_open(descriptor))
    return -EBADF;
  if (request != TCGETS && request != TIOCGWINSZ)
    __kernel_unsupported(SYS_ioctl);
  return -ENOTTY;
}

long __kernel_close(int descriptor) {
  if (!is_open(descriptor))
    return -EBADF;
  closed[descriptor] = 1;
  return 0;
}
