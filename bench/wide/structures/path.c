// Normalising a path in place leaves no doubled slash and never lengthens it.
#include <klee/klee.h>

enum { LENGTH = 13 };

static int normalise(char *path) {
  int out = 0;
  for (int in = 0; path[in];) {
    while (path[in] == '/')
      in++;
    int start = in;
    while (path[in] && path[in] != '/')
      in++;
    int size = in - start;
    if (size == 0 || (size == 1 && path[start] == '.'))
      continue;
    if (size == 2 && path[start] == '.' && path[start + 1] == '.') {
      while (out > 0 && path[--out] != '/') {
      }
      continue;
    }
    path[out++] = '/';
    while (start < in)
      path[out++] = path[start++];
  }
  return out;
}

int main(void) {
  char path[LENGTH + 1];
  klee_make_symbolic(path, sizeof path, "path");
  path[0] = '/';
  path[LENGTH] = 0;
  int size = normalise(path);
  klee_assert(size <= LENGTH);
  for (int i = 1; i < size; i++)
    klee_assert(path[i] != '/' || path[i - 1] != '/');
  return 0;
}
