// dirname, which in glibc keeps a root of exactly two slashes.
#include <libgen.h>
#include <string.h>

char *dirname(char *path) {
  size_t length = path ? strlen(path) : 0;
  while (length && path[length - 1] == '/')
    length--;
  while (length && path[length - 1] != '/')
    length--;
  while (length && path[length - 1] == '/')
    length--;
  if (!length && (!path || *path != '/'))
    return ".";
  if (!length)
    length = path[1] == '/' && path[2] != '/' ? 2 : 1;
  path[length] = '\0';
  return path;
}
