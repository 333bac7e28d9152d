// longjmp under all its names. There is no signal mask to restore, and the engine runs setjmp.
#include "engine.h"
#include <features.h>

_Noreturn void longjmp(void *buffer, int value) { __tine_longjmp(buffer, value + !value); }

weak_alias(longjmp, _longjmp);
weak_alias(longjmp, siglongjmp);
weak_alias(longjmp, __longjmp_chk);
