// getenv, which notes that the verdict rests on the environment. As in glibc, a name may hold '='.
#include "kernel/kernel.h"
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *getenv(const char *name) {
  __tine_note_fixed("environment");
  size_t length = strlen(name);
  for (char **setting = __environ; length && setting && *setting; setting++)
    if (strncmp(name, *setting, length) == 0 && (*setting)[length] == '=')
      return *setting + length + 1;
  return NULL;
}
