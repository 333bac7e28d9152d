// <execinfo.h>. A stack has no return addresses here, so every trace is empty.
#include "engine.h"
#include "unused.h"
#include <stdlib.h>

int backtrace(UNUSED void **addresses, UNUSED int room) {
  __tine_unpredictable("it asks for a backtrace");
  return 0;
}

char **backtrace_symbols(UNUSED void *const *addresses, int count) {
  if (count)
    __tine_unsupported("backtrace_symbols of an address");
  return (char **)malloc(sizeof(char *));
}

void backtrace_symbols_fd(UNUSED void *const *addresses, int count, UNUSED int descriptor) {
  if (count)
    __tine_unsupported("backtrace_symbols_fd of an address");
}
