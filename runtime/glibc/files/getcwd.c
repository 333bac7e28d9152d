// getcwd. Without a buffer, glibc's allocates one of the size that is asked for.
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <syscall.h>

static char *fill(char *buffer, size_t size) {
  if (syscall(SYS_getcwd, buffer, size) < 0)
    return NULL;
  if (*buffer == '/')
    return buffer;
  errno = ENOENT;
  return NULL;
}

char *getcwd(char *buffer, size_t size) {
  if (buffer && !size) {
    errno = EINVAL;
    return NULL;
  }
  if (buffer)
    return fill(buffer, size);
  if (!size) {
    char path[PATH_MAX];
    return fill(path, sizeof path) ? strdup(path) : NULL;
  }
  char *block = malloc(size);
  if (!block || fill(block, size))
    return block;
  free(block);
  return NULL;
}
