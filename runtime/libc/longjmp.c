// longjmp under all its names. The engine runs setjmp, and sigsetjmp restores its own signal mask.
#include "engine.h"
#include <features.h>

_Noreturn void longjmp(void *buffer, int value) { __tine_longjmp(buffer, value + !value); }

weak_alias(longjmp, _longjmp);
weak_alias(longjmp, siglongjmp);
weak_alias(longjmp, __longjmp_chk);
