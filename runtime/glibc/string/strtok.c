// A first call with no text reads through a null pointer, as it does in glibc.
#include <string.h>

char *strtok(char *restrict text, const char *restrict separators) {
  static char *rest;
  return strtok_r(text, separators, &rest);
}
