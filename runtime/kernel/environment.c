// getenv, which notes that the verdict rests on the environment.
#include "kernel/kernel.h"
#include <stdlib.h>

#define getenv musl_getenv
static char *getenv(const char *name);
#include <src/env/getenv.c> // NOLINT(bugprone-suspicious-include)
#undef getenv

char *getenv(const char *name) {
  __tine_note_fixed("environment");
  return musl_getenv(name);
}
