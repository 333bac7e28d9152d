// What Rust's library calls in place of some functions of libc. As a program starts, it uses them
// to see that the standard streams are open, and to guard the stack, which the engine does itself.
#include "unused.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stddef.h>

int __tine_rust_poll(struct pollfd *entries, nfds_t count, int time) {
  return count == 3 && !(entries[0].events | entries[1].events | entries[2].events)
             ? 0
             : poll(entries, count, time);
}

// It leaves a signal alone that already has a handler.
int __tine_rust_sigaction(UNUSED int number, UNUSED const struct sigaction *action,
                          struct sigaction *old) {
  if (old)
    old->sa_handler = SIG_IGN;
  return 0;
}

int __tine_rust_pthread_getattr_np(UNUSED void *thread, UNUSED void *attributes) { return ENOSYS; }

// It looks only for what it can do without.
void *__tine_rust_dlsym(UNUSED void *library, UNUSED const char *name) { return NULL; }
