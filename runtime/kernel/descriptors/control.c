// Calls that change a descriptor or its open file: dup and fcntl.
#include "kernel/files/files.h"

enum { SETTABLE_FLAGS = O_APPEND | O_NONBLOCK | O_NOATIME, PIPE_BYTES = 65536 };

static long duplicate(struct file *file, int least, int flags) {
  if (!file)
    return -EBADF;
  if ((unsigned)least >= (unsigned)process.descriptor_limit)
    return -EINVAL;
  int descriptor = descriptor_find_free((int)__tine_split(least));
  return descriptor < 0 ? descriptor : descriptor_set(descriptor, file, flags);
}

static long duplicate_to(int old, int descriptor, int flags) {
  struct file *file = any_file_of(old);
  if (!file || (unsigned)descriptor >= (unsigned)process.descriptor_limit)
    return -EBADF;
  return descriptor == old ? old : descriptor_set((int)__tine_split(descriptor), file, flags);
}

static long control(int descriptor, int command, long argument) {
  descriptor = descriptor_check(descriptor);
  if (descriptor < 0)
    return -EBADF;
  struct file *file = process.descriptors[descriptor];
  switch (command) {
  case F_DUPFD: return duplicate(file, (int)argument, 0);
  case F_DUPFD_CLOEXEC: return duplicate(file, (int)argument, O_CLOEXEC);
  case F_GETFD: return process.closes_on_exec[descriptor];
  case F_SETFD: process.closes_on_exec[descriptor] = argument & FD_CLOEXEC; return 0;
  case F_GETFL: type_of(file->node); return file->flags; // a stream's access depends on its type
  default: break;
  }
  if (file->flags & O_PATH)
    return -EBADF;
  switch (command) {
  case F_SETFL:
    if (argument & (O_ASYNC | O_DIRECT))
      __tine_unsupported("fcntl with O_ASYNC or O_DIRECT");
    file->flags = (file->flags & ~SETTABLE_FLAGS) | (int)__tine_split(argument & SETTABLE_FLAGS);
    return 0;
  case F_GETLK:
  case F_SETLK:
  case F_SETLKW: return lock_record(file, command, (struct flock *)argument);
  case F_GETPIPE_SZ: return type_of(file->node) == S_IFIFO ? PIPE_BYTES : -EBADF;
  default: __tine_unsupported("this command of fcntl");
  }
}

SYSTEM_CALL(dup) { return duplicate(any_file_of((int)a), 0, 0); }
SYSTEM_CALL(dup2) { return duplicate_to((int)a, (int)b, 0); }
SYSTEM_CALL(dup3) {
  return a == b || c & ~O_CLOEXEC ? -EINVAL : duplicate_to((int)a, (int)b, (int)c);
}
SYSTEM_CALL(fcntl) { return control((int)a, (int)b, c); }
