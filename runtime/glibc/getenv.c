// getenv, which in glibc also looks for a name that holds '='.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *getenv(const char *name) {
  size_t length = strlen(name);
  for (char **setting = __environ; length && setting && *setting; setting++)
    if (strncmp(name, *setting, length) == 0 && (*setting)[length] == '=')
      return *setting + length + 1;
  return NULL;
}
