// putenv, which in glibc accepts an empty name.
#include "unused.h"
#include <stdlib.h>

#define putenv musl_putenv
UNUSED static int putenv(char *setting);
#include <src/env/putenv.c> // NOLINT(bugprone-suspicious-include)
#undef putenv

int putenv(char *setting) {
  const char *equals = strchr(setting, '=');
  if (equals)
    return __putenv(setting, equals - setting, NULL);
  unsetenv(setting);
  return 0;
}
