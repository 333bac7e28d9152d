// As in glibc, the value of an unknown suboption is all of it, which programs print.
#include <stdlib.h>

#define getsubopt musl_getsubopt
static int getsubopt(char **rest, char *const *keys, char **value);
#include <src/misc/getsubopt.c> // NOLINT(bugprone-suspicious-include)
#undef getsubopt

int getsubopt(char **rest, char *const *keys, char **value) {
  char *start = *rest;
  if (*start == '\0')
    return -1;
  int index = musl_getsubopt(rest, keys, value);
  if (index < 0)
    *value = start;
  return index;
}
