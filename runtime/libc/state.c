// The state that musl's own start-up would compute, as initial values.
#include <pthread_impl.h>

static size_t no_auxiliary_vector[2];

struct __libc __libc = {.auxv = no_auxiliary_vector, .page_size = PAGE_SIZE};

struct pthread __main_thread = {
    .self = &__main_thread,
    .prev = &__main_thread,
    .next = &__main_thread,
    .tid = KERNEL_PROCESS_ID,
    .detach_state = DT_JOINABLE,
    .robust_list.head = &__main_thread.robust_list.head,
    .locale = &__libc.global_locale,
};
