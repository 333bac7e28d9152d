// stat and its kin, in both of glibc's layouts. Its struct stat64 is the start of musl's structure.
#include "glibc/i386/status.h"
#include "glibc/i386/narrow.h"
#include <errno.h>
#include <stddef.h>
#include <string.h>

static int give_narrow(int result, const struct stat *wide, struct narrow_status *status) {
  if (result != 0)
    return result;
  if (wide->st_size != (long)wide->st_size) {
    errno = EOVERFLOW;
    return -1;
  }
  *status = narrow_status(wide);
  return 0;
}

static int give_large(int result, const struct stat *wide, void *status) {
  if (result == 0)
    memcpy(status, wide, offsetof(struct stat, st_atim));
  return result;
}

#define BOTH_LAYOUTS(name, call, ...)                \
  NARROW(int, name, __VA_ARGS__) {                   \
    struct stat wide;                                \
    return give_narrow(call, &wide, status);         \
  }                                                  \
  int large_##name(__VA_ARGS__) __asm__(#name "64"); \
  int large_##name(__VA_ARGS__) {                    \
    struct stat wide;                                \
    return give_large(call, &wide, status);          \
  }

BOTH_LAYOUTS(stat, stat(path, &wide), const char *path, void *status)
BOTH_LAYOUTS(lstat, lstat(path, &wide), const char *path, void *status)
BOTH_LAYOUTS(fstat, fstat(descriptor, &wide), int descriptor, void *status)
BOTH_LAYOUTS(fstatat, fstatat(folder, path, &wide, flags), int folder, const char *path,
             void *status, int flags)
