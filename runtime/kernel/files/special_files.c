// mknod. The user may make no device, except the one numbered 0 that cannot be opened.
#include "kernel/descriptors/channels.h"
#include "kernel/files/paths.h"

static long make_node(int at, const char *path, unsigned mode, unsigned device) {
  unsigned type = (unsigned)__tine_split(mode & S_IFMT ? mode & S_IFMT : S_IFREG);
  if (type == S_IFDIR)
    return -EPERM;
  if (type != S_IFREG && type != S_IFIFO && type != S_IFSOCK && type != S_IFCHR && type != S_IFBLK)
    return -EINVAL;
  struct location location;
  long error = locate(at, path, AS_NAMED | MAY_BE_MISSING, &location);
  if (error || (error = check_creation(&location, false)))
    return error;
  if (type == S_IFBLK || (type == S_IFCHR && device))
    return -EPERM;
  struct node *node = node_new(type, mode & 07777 & ~process.umask, location.directory->volume);
  if (type == S_IFIFO)
    node_make_pipe(node);
  create(&location, node);
  return 0;
}

SYSTEM_CALL(mknod) { return make_node(AT_FDCWD, (const char *)a, b, c); }
SYSTEM_CALL(mknodat) { return make_node((int)a, (const char *)b, c, d); }
