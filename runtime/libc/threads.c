// A program has one thread, and what would start or end one is unsupported.
#include "engine.h"
#include "unused.h"
#include <pthread_impl.h>

int __pthread_create(UNUSED pthread_t *restrict thread,
                     UNUSED const pthread_attr_t *restrict attributes,
                     UNUSED void *(*function)(void *), UNUSED void *restrict argument) {
  __tine_unsupported("pthread_create");
}
weak_alias(__pthread_create, pthread_create);

_Noreturn void __pthread_exit(UNUSED void *result) { __tine_unsupported("pthread_exit"); }
weak_alias(__pthread_exit, pthread_exit);

// musl's way to run something in every thread.
void __synccall(void (*function)(void *), void *argument) { function(argument); }
