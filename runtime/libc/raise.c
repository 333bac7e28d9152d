// No handler can be installed, so SIGABRT always ends the program.
#include "engine.h"
#include <signal.h>

int raise(int number) {
  if (number == SIGABRT)
    __tine_fail("abort", "SIGABRT was raised");
  if (number != 0)
    __tine_unsupported("raising a signal other than SIGABRT");
  return 0;
}
