// What would start another process loses the path. fork and vfork are system calls that are absent.
#include "kernel/kernel.h"
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>

int __clone(UNUSED int (*function)(void *), UNUSED void *stack, UNUSED int flags,
            UNUSED void *argument, ...) {
  __tine_unsupported("clone");
}
weak_alias(__clone, clone);

// A null command asks whether there is a shell.
int system(const char *command) {
  if (!command)
    return 1;
  __tine_unsupported("system");
}

FILE *popen(UNUSED const char *command, UNUSED const char *mode) { __tine_unsupported("popen"); }

int posix_spawn(UNUSED pid_t *restrict child, UNUSED const char *restrict path,
                UNUSED const posix_spawn_file_actions_t *actions,
                UNUSED const posix_spawnattr_t *restrict attributes,
                UNUSED char *const *restrict arguments, UNUSED char *const *restrict variables) {
  __tine_unsupported("posix_spawn");
}
weak_alias(posix_spawn, posix_spawnp);
