// The fortified functions that ask the system to fill a buffer, or to open a file.
#include "engine.h"
#include "glibc/fortify/fortify.h"
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

// For the functions that take a buffer and its size, and perhaps one argument before them.
#define FILLING(name, result_type)                                     \
  result_type __##name##_chk(char *buffer, size_t size, size_t room) { \
    require_room(size, room);                                          \
    return name(buffer, size);                                         \
  }
#define FILLING_FROM(name, result_type, source_type)                                       \
  result_type __##name##_chk(source_type source, char *buffer, size_t size, size_t room) { \
    require_room(size, room);                                                              \
    return name(source, buffer, size);                                                     \
  }
FILLING(getcwd, char *)
FILLING(getdomainname, int)
FILLING(gethostname, int)
FILLING(getlogin_r, int)
FILLING_FROM(confstr, size_t, int)
FILLING_FROM(ptsname_r, int, int)
FILLING_FROM(readlink, ssize_t, const char *)
FILLING_FROM(ttyname_r, int, int)

ssize_t __readlinkat_chk(int folder, const char *path, char *buffer, size_t size, size_t room) {
  require_room(size, room);
  return readlinkat(folder, path, buffer, size);
}

ssize_t __pread64_chk(int descriptor, void *buffer, size_t size, off_t offset, size_t room) {
  require_room(size, room);
  return pread(descriptor, buffer, size, offset);
}

ssize_t __pread_chk(int descriptor, void *buffer, size_t size, long offset, size_t room) {
  return __pread64_chk(descriptor, buffer, size, offset, room);
}

char *__realpath_chk(const char *path, char *resolved, size_t room) {
  require_room(PATH_MAX, room);
  return realpath(path, resolved);
}

int __getgroups_chk(int count, gid_t *groups, size_t room) {
  if (count > 0)
    require_room(count, room / sizeof *groups);
  return getgroups(count, groups);
}

// What a call with no mode becomes.
int __openat_2(int folder, const char *path, int flags) {
  if ((flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE)
    __tine_fail("abort", "a file is to be created, but no mode was given");
  return openat(folder, path, flags);
}
weak_alias(__openat_2, __openat64_2);

int __open_2(const char *path, int flags) { return __openat_2(AT_FDCWD, path, flags); }
weak_alias(__open_2, __open64_2);
