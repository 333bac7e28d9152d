// pathconf. As in glibc, a limit that depends on the file system needs the file to exist.
#include "engine.h"
#include <errno.h>
#include <limits.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

#define fpathconf usual_limit
static long fpathconf(int descriptor, int name);
#include <src/conf/fpathconf.c> // NOLINT(bugprone-suspicious-include)
#undef fpathconf

static bool needs_file(int name) {
  return name == _PC_NAME_MAX || name == _PC_LINK_MAX || name == _PC_FILESIZEBITS ||
         name == _PC_2_SYMLINKS;
}

static long limit(int name) {
  if (name == _PC_LINK_MAX || name == _PC_FILESIZEBITS || name > _PC_VDISABLE)
    __tine_unpredictable("it asks for a limit of the file system");
  return usual_limit(-1, name);
}

long pathconf(const char *path, int name) {
  struct stat status;
  return (needs_file(name) || *path == '\0') && stat(path, &status) ? -1 : limit(name);
}

long fpathconf(int descriptor, int name) {
  struct stat status;
  if (descriptor < 0) {
    errno = EBADF;
    return -1;
  }
  return needs_file(name) && fstat(descriptor, &status) ? -1 : limit(name);
}
