// prctl, for the settings that a process can only read back.
#include "engine.h"
#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdbool.h>
#include <string.h>
#include <sys/prctl.h>

enum { NAME_BYTES = 16 };

static int refuse(void) {
  errno = EINVAL;
  return -1;
}

int prctl(int option, ...) {
  static char name[NAME_BYTES];
  static bool is_named, is_dumpable = true;
  static int parent_death_signal;
  if (option == PR_GET_DUMPABLE)
    return is_dumpable;
  va_list arguments;
  va_start(arguments, option);
  uintptr_t value = va_arg(arguments, uintptr_t);
  va_end(arguments);
  switch (option) {
  case PR_SET_NAME:
    is_named = true;
    strncpy(name, (const char *)value, NAME_BYTES - 1);
    return 0;
  case PR_GET_NAME:
    if (!is_named) {
      __tine_unpredictable("it asks for the name of its executable");
      strncpy(name, program_invocation_short_name, NAME_BYTES - 1);
    }
    memcpy((void *)value, name, NAME_BYTES);
    return 0;
  case PR_SET_DUMPABLE: return (unsigned)value > 1 ? refuse() : (is_dumpable = (unsigned)value, 0);
  case PR_SET_PDEATHSIG:
    return (unsigned)value >= _NSIG ? refuse() : (parent_death_signal = (int)value, 0);
  case PR_GET_PDEATHSIG:
    __tine_unpredictable("it asks for a setting that it may have inherited");
    *(int *)value = parent_death_signal;
    return 0;
  case PR_SET_NO_NEW_PRIVS: return (unsigned)value == 1 ? 0 : refuse();
  default: __tine_unsupported("this option of prctl");
  }
}
