// The functions whose off_t has 32 bits in glibc. musl's own, which are wider, keep the "64" names.
#include <errno.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

// A program's name for the function, which the macros of features.h hide from this file.
#define NAMED(name) __asm__(#name)

long narrow_lseek(int descriptor, long offset, int origin) NAMED(lseek);
int narrow_fseeko(FILE *stream, long offset, int origin) NAMED(fseeko);
long narrow_ftello(FILE *stream) NAMED(ftello);
int narrow_truncate(const char *path, long length) NAMED(truncate);
int narrow_ftruncate(int descriptor, long length) NAMED(ftruncate);
ssize_t narrow_pread(int descriptor, void *bytes, size_t length, long offset) NAMED(pread);
ssize_t narrow_pwrite(int descriptor, const void *bytes, size_t length, long offset) NAMED(pwrite);
void *narrow_mmap(void *address, size_t length, int protection, int flags, int descriptor,
                  long offset) NAMED(mmap);

long narrow_lseek(int descriptor, long offset, int origin) {
  off_t position = lseek(descriptor, offset, origin);
  if (position == (long)position)
    return (long)position;
  errno = EOVERFLOW;
  return -1;
}

int narrow_fseeko(FILE *stream, long offset, int origin) { return fseek(stream, offset, origin); }

long narrow_ftello(FILE *stream) { return ftell(stream); }

int narrow_truncate(const char *path, long length) { return truncate(path, length); }

int narrow_ftruncate(int descriptor, long length) { return ftruncate(descriptor, length); }

ssize_t narrow_pread(int descriptor, void *bytes, size_t length, long offset) {
  return pread(descriptor, bytes, length, offset);
}

ssize_t narrow_pwrite(int descriptor, const void *bytes, size_t length, long offset) {
  return pwrite(descriptor, bytes, length, offset);
}

void *narrow_mmap(void *address, size_t length, int protection, int flags, int descriptor,
                  long offset) {
  return mmap(address, length, protection, flags, descriptor, offset);
}
