// errno, which programs reach through a function.
#include <errno.h>

_Thread_local int __errno_value;

int *__errno_location(void) { return &errno; }
