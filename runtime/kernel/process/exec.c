// exec. One that must fail does, and any other loses the path.
#include "kernel/files/paths.h"

static long check_program(struct node *node) {
  if (surely(node->type == S_IFLNK))
    return -ELOOP;
  if (!((node->type == S_IFREG) & permits(node, X_OK)))
    return -EACCES;
  __tine_unsupported("running another program");
}

static long run_program(int at, const char *path, int flags) {
  if (flags & AT_EMPTY_PATH && !*path)
    return any_file_of(at) ? check_program(any_file_of(at)->node) : -EBADF;
  struct location location;
  long error = locate(at, path, flags & AT_SYMLINK_NOFOLLOW ? 0 : FOLLOW, &location);
  if (location.is_unknown)
    __tine_unsupported("running another program");
  return error ? error : check_program(location.node);
}

SYSTEM_CALL(execve) { return run_program(AT_FDCWD, (const char *)a, 0); }
SYSTEM_CALL(execveat) { return run_program((int)a, (const char *)b, (int)e); }
