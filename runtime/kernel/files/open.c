// Opening a file, with Linux's checks in Linux's order.
#include "kernel/files/paths.h"

// x86-64 always reports O_LARGEFILE, and none of the flags that only matter while opening.
enum { LARGE_FILE = 0100000, PASSING_FLAGS = O_CREAT | O_EXCL | O_NOCTTY | O_TRUNC };
enum { PATH_FLAGS = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC };
enum { UNNAMED = O_TMPFILE & ~O_DIRECTORY, MEMORY_FILE_CLOEXEC = 1, MEMORY_FILE_FLAGS = 3 };

static unsigned access_of(int flags) {
  return ((flags & 3) != O_WRONLY ? R_OK : 0) | (flags & (3 | O_TRUNC) ? W_OK : 0);
}

static long check_opening(struct node *node, int flags) {
  unsigned access = access_of(flags);
  if (flags & O_DIRECTORY && !is_directory(node))
    return -ENOTDIR;
  if (flags & O_PATH)
    return 0;
  // The usual case takes one fork, so that a searcher gives it as much as all the rest.
  if (!fork_on((node->type == S_IFREG) & permits(node, access))) {
    if ((access & W_OK || flags & O_CREAT) && is_directory(node))
      return -EISDIR;
    if (surely(node->type == S_IFLNK))
      return -ELOOP;
  }
  if (flags & O_TRUNC && is_read_only(node))
    return -EROFS;
  if (!permits(node, access))
    return -EACCES;
  if (flags & O_NOATIME && node->owner != USER)
    return -EPERM;
  unsigned type = type_of(node);
  if (flags & O_DIRECT && type != S_IFREG)
    return -EINVAL;
  return type == S_IFREG || type == S_IFDIR || node->open || node->stream ? 0 : -ENXIO;
}

static long open_stream_again(struct node *node, int flags, int descriptor) {
  struct file *stream = node->stream;
  if (!node->is_terminal && (flags & 3) != (stream->flags & 3))
    __tine_unsupported("opening the other end of a standard stream's pipe");
  return descriptor_set(descriptor, stream, flags);
}

static long open_node(struct node *node, int flags, int descriptor) {
  if (!(flags & O_PATH) && node->stream && node->type != S_IFREG)
    return open_stream_again(node, flags, descriptor);
  int kept = flags & O_PATH ? flags : (flags & ~PASSING_FLAGS) | (IS_NARROW ? 0 : LARGE_FILE);
  struct file *file = file_new(node, &contents_operations, kept);
  long error = node->open && !(flags & O_PATH) ? node->open(file) : 0;
  if (error)
    return error;
  if (!(flags & O_PATH) && file->operations == &contents_operations) {
    node_count_opening(node, 1);
    node_notify(node, IN_OPEN);
  }
  return descriptor_set(descriptor, file, flags);
}

static struct node *new_file(const struct node *directory, unsigned mode) {
  return node_new(S_IFREG, mode & 07777 & ~process.umask, directory->volume);
}

static long open_unnamed(struct node *directory, int flags, unsigned mode, int descriptor) {
  if (!is_directory(directory))
    return -ENOTDIR;
  if (is_read_only(directory))
    return -EROFS;
  if (!permits(directory, W_OK | X_OK))
    return -EACCES;
  struct node *node = new_file(directory, mode);
  node->links = 0;
  return open_node(node, flags, descriptor);
}

static unsigned way_to_locate(int flags) {
  if (!(flags & O_CREAT))
    return flags & O_NOFOLLOW ? 0 : FOLLOW;
  return MAY_BE_MISSING | (flags & (O_EXCL | O_NOFOLLOW) ? AS_NAMED : FOLLOW);
}

static long open_path(int at, const char *path, int flags, unsigned mode) {
  flags = (int)__tine_split(flags & O_PATH ? flags & PATH_FLAGS : flags);
  if ((flags & O_CREAT && flags & O_DIRECTORY) || (flags & UNNAMED && !(flags & 3)))
    return -EINVAL;
  int descriptor = descriptor_find_free(0);
  struct location location;
  long error = descriptor < 0 ? descriptor : locate(at, path, way_to_locate(flags), &location);
  if (error)
    return error;
  if (flags & UNNAMED)
    return open_unnamed(location.node, flags, mode, descriptor);
  if (flags & O_CREAT && location.last == LAST_PLAIN && location.has_slash)
    return -EISDIR;
  if (flags & O_CREAT && (!location.node || flags & O_EXCL)) {
    if ((error = check_creation(&location, false)))
      return error;
    create(&location, new_file(location.directory, mode));
    return open_node(location.node, flags, descriptor);
  }
  if ((error = check_opening(location.node, flags)))
    return error;
  long result = open_node(location.node, flags, descriptor);
  if (flags & O_TRUNC && location.node->type == S_IFREG)
    node_resize(location.node, 0);
  return result;
}

static long open_memory_file(unsigned flags) {
  if (flags & ~MEMORY_FILE_FLAGS)
    return -EINVAL;
  int descriptor = descriptor_find_free(0);
  if (descriptor < 0)
    return descriptor;
  struct node *node = node_new(S_IFREG, 0777, VOLUME_NONE);
  node->links = 0;
  return open_node(node, O_RDWR | (fork_on(flags & MEMORY_FILE_CLOEXEC) ? O_CLOEXEC : 0),
                   descriptor);
}

SYSTEM_CALL(open) { return open_path(AT_FDCWD, (const char *)a, (int)b, c); }
SYSTEM_CALL(openat) { return open_path((int)a, (const char *)b, (int)c, d); }
SYSTEM_CALL(creat) { return open_path(AT_FDCWD, (const char *)a, O_WRONLY | O_CREAT | O_TRUNC, b); }
SYSTEM_CALL(memfd_create) { return open_memory_file(b); }
