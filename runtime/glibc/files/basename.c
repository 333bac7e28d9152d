// glibc has two: GNU's, which never writes to its argument, and POSIX's, which <libgen.h> selects.
#include <string.h>

char *basename(const char *path) {
  const char *slash = strrchr(path, '/');
  return (char *)(slash ? slash + 1 : path);
}

char *__xpg_basename(char *path) {
  if (!path || !*path)
    return ".";
  size_t length = strlen(path);
  size_t kept = length;
  while (kept && path[kept - 1] == '/')
    kept--;
  if (!kept)
    return path + length - 1;
  while (length != kept)
    path[--length] = '\0';
  return basename(path);
}
