// The functions that take or give a 32-bit off_t.
#include "glibc/i386/narrow.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/uio.h>
#include <unistd.h>

NARROW(long, lseek, int descriptor, long offset, int origin) {
  off_t position = lseek(descriptor, offset, origin);
  if (position == (long)position)
    return (long)position;
  errno = EOVERFLOW;
  return -1;
}

NARROW(int, fseeko, FILE *stream, long offset, int origin) { return fseek(stream, offset, origin); }

NARROW(long, ftello, FILE *stream) { return ftell(stream); }

NARROW(int, truncate, const char *path, long length) { return truncate(path, length); }

NARROW(int, ftruncate, int descriptor, long length) { return ftruncate(descriptor, length); }

NARROW(int, lockf, int descriptor, int command, long length) {
  return lockf(descriptor, command, length);
}

NARROW(ssize_t, pread, int descriptor, void *bytes, size_t length, long offset) {
  return pread(descriptor, bytes, length, offset);
}

NARROW(ssize_t, pwrite, int descriptor, const void *bytes, size_t length, long offset) {
  return pwrite(descriptor, bytes, length, offset);
}

NARROW(ssize_t, preadv, int descriptor, const struct iovec *parts, int count, long offset) {
  return preadv(descriptor, parts, count, offset);
}

NARROW(ssize_t, pwritev, int descriptor, const struct iovec *parts, int count, long offset) {
  return pwritev(descriptor, parts, count, offset);
}

NARROW(int, fallocate, int descriptor, int mode, long offset, long length) {
  return fallocate(descriptor, mode, offset, length);
}

NARROW(int, posix_fallocate, int descriptor, long offset, long length) {
  return posix_fallocate(descriptor, offset, length);
}

NARROW(int, posix_fadvise, int descriptor, long offset, long length, int advice) {
  return posix_fadvise(descriptor, offset, length, advice);
}

NARROW(ssize_t, sendfile, int to, int from, long *offset, size_t length) {
  off_t position = offset ? *offset : 0;
  ssize_t sent = sendfile(to, from, offset ? &position : NULL, length);
  if (offset)
    *offset = (long)position;
  return sent;
}

NARROW(void *, mmap, void *address, size_t length, int protection, int flags, int descriptor,
       long offset) {
  return mmap(address, length, protection, flags, descriptor, offset);
}
