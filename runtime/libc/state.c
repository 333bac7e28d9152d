// The state that musl's own start-up would compute, as initial values.
#include <pthread_impl.h>

static size_t no_auxiliary_vector[2];

struct __libc __libc = {.auxv = no_auxiliary_vector, .page_size = PAGE_SIZE};

static struct pthread main_thread = {
    .self = &main_thread,
    .tid = KERNEL_PROCESS_ID,
    .locale = &__libc.global_locale,
};

_Thread_local struct pthread *__this_thread = &main_thread;

// musl's way to run something in every thread. They share one kernel, so once is enough.
void __synccall(void (*function)(void *), void *argument) { function(argument); }
