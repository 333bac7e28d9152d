// Calls that change a node's permissions, owner, times or size, and those that flush it.
#include "kernel/files/paths.h"
#include <string.h>
#include <sys/xattr.h>

enum { LAST_ADVICE = 5, KEEP_SIZE = 1 };
enum { NODE_FLAGS = AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH };

// A null path stands for the descriptor itself, which may not have O_PATH.
static long find_to_change(int at, const char *path, int flags, struct node **node) {
  if (flags & ~NODE_FLAGS)
    return -EINVAL;
  if (!path && !file_of(at))
    return -EBADF;
  long error = find_node(at, path, path ? flags : AT_EMPTY_PATH, node);
  return !error && is_read_only(*node) ? -EROFS : error;
}

static long change_mode(int at, const char *path, unsigned mode) {
  struct node *node;
  long error = find_to_change(at, path, 0, &node);
  if (error)
    return error;
  if (node->owner != USER)
    return -EPERM;
  if (node->stream)
    type_of(node); // deciding it may set the permissions again
  node->permissions = mode & 07777;
  node_note_attributes(node);
  return 0;
}

static long change_owner(int at, const char *path, unsigned user, unsigned group, int flags) {
  struct node *node;
  long error = find_to_change(at, path, flags, &node);
  if (error)
    return error;
  bool is_own = node->owner == USER;
  if (!(((user == -1U) | (is_own & (user == USER))) &
        ((group == -1U) | (is_own & (group == USER)))))
    return -EPERM;
  if (!node->decide && node->type != S_IFDIR)
    node->permissions &= ~(S_ISUID | (node->permissions & S_IXGRP ? S_ISGID : 0));
  node_note_attributes(node);
  return 0;
}

static bool is_time(const long time[2]) {
  return ((unsigned long)time[1] < SECOND) | (time[1] == UTIME_NOW) | (time[1] == UTIME_OMIT);
}

static void set_time(struct moment *field, const long time[2]) {
  if (time[1] != UTIME_OMIT)
    *field = time[1] == UTIME_NOW ? calendar_time() : (struct moment){time[0], time[1]};
}

static long change_times(int at, const char *path, const long times[4], int flags) {
  static const long now[4] = {0, UTIME_NOW, 0, UTIME_NOW};
  times = times ? times : now;
  if (times[1] == UTIME_OMIT && times[3] == UTIME_OMIT)
    return 0;
  struct node *node;
  long error = find_to_change(at, path, flags, &node);
  if (error)
    return error;
  if (!is_time(times) || !is_time(times + 2))
    return -EINVAL;
  if (node->owner != USER && (times[1] != UTIME_NOW || times[3] != UTIME_NOW))
    return -EPERM;
  if (node->owner != USER && !permits(node, W_OK))
    return -EACCES;
  set_time(&node->accessed, times);
  set_time(&node->modified, times + 2);
  node_note_attributes(node);
  return 0;
}

static long truncate_path(const char *path, int64_t size) {
  struct node *node;
  long error = size < 0 ? -EINVAL : find_node(AT_FDCWD, path, 0, &node);
  if (error)
    return error;
  if (type_of(node) != S_IFREG)
    return node->type == S_IFDIR ? -EISDIR : -EINVAL;
  if (!permits(node, W_OK))
    return -EACCES;
  node_resize(node, size);
  return 0;
}

static long truncate_file(struct file *file, int64_t size) {
  if (size < 0)
    return -EINVAL;
  if (!file)
    return -EBADF;
  if (type_of(file->node) != S_IFREG || !can_write(file))
    return -EINVAL;
  if (is_made_to_fail(FAIL_FTRUNCATE))
    return -EIO;
  node_resize(file->node, size);
  return 0;
}

static long allocate_space(struct file *file, int mode, int64_t offset, int64_t length) {
  if (!file)
    return -EBADF;
  if ((offset < 0) | (length <= 0))
    return -EINVAL;
  unsigned type = type_of(file->node);
  if (!can_write(file))
    return -EBADF;
  if (type != S_IFREG)
    return type == S_IFIFO ? -ESPIPE : -ENODEV;
  if (mode & ~KEEP_SIZE)
    __tine_unsupported("this mode of fallocate");
  if (offset + length < 0)
    return -EFBIG;
  if (!mode && offset + length > file->node->size)
    node_resize(file->node, offset + length);
  return 0;
}

// Few programs look at the result, so the type of a stream stays undecided.
static long advise(const struct file *file, unsigned advice) {
  if (!file)
    return -EBADF;
  return file->node->type == S_IFIFO ? -ESPIPE : advice > LAST_ADVICE ? -EINVAL : 0;
}

static long flush(struct file *file) {
  if (!file)
    return -EBADF;
  return type_of(file->node) == S_IFREG || file->node->type == S_IFDIR ? 0 : -EINVAL;
}

// The file system is taken to keep none, as tmpfs did before Linux 6.6.
static long change_extended(int at, const char *path, int flags, const char *name, int how) {
  struct node *node;
  if (how & ~(XATTR_CREATE | XATTR_REPLACE))
    return -EINVAL;
  if (!*name)
    return -ERANGE;
  long error = find_to_change(at, path, flags, &node);
  if (error)
    return error;
  if (!strncmp(name, "trusted.", strlen("trusted.")) ||
      !strncmp(name, "security.", strlen("security.")))
    return -EPERM;
  bool is_users = !strncmp(name, "user.", strlen("user."));
  if (is_users && type_of(node) != S_IFREG && node->type != S_IFDIR)
    return -EPERM;
  bool is_systems = !strncmp(name, "system.", strlen("system."));
  if (!is_systems && !permits(node, W_OK))
    return -EACCES;
  if (is_users || is_systems)
    __tine_unpredictable("it changes an extended attribute, which some file systems keep");
  return -EOPNOTSUPP;
}

#define PATH(a) AT_FDCWD, (const char *)(a), 0
#define LINK(a) AT_FDCWD, (const char *)(a), AT_SYMLINK_NOFOLLOW
#define DESCRIPTOR(a) (int)(a), NULL, 0

SYSTEM_CALL(setxattr) { return change_extended(PATH(a), (const char *)b, (int)e); }
SYSTEM_CALL(lsetxattr) { return change_extended(LINK(a), (const char *)b, (int)e); }
SYSTEM_CALL(fsetxattr) { return change_extended(DESCRIPTOR(a), (const char *)b, (int)e); }
SYSTEM_CALL(removexattr) { return change_extended(PATH(a), (const char *)b, 0); }
SYSTEM_CALL(lremovexattr) { return change_extended(LINK(a), (const char *)b, 0); }
SYSTEM_CALL(fremovexattr) { return change_extended(DESCRIPTOR(a), (const char *)b, 0); }
SYSTEM_CALL(chmod) { return change_mode(AT_FDCWD, (const char *)a, b); }
SYSTEM_CALL(fchmod) { return change_mode((int)a, NULL, b); }
SYSTEM_CALL(fchmodat) { return change_mode((int)a, (const char *)b, c); }
SYSTEM_CALL(chown) { return change_owner(AT_FDCWD, (const char *)a, b, c, 0); }
SYSTEM_CALL(lchown) { return change_owner(AT_FDCWD, (const char *)a, b, c, AT_SYMLINK_NOFOLLOW); }
SYSTEM_CALL(fchown) { return change_owner((int)a, NULL, b, c, 0); }
SYSTEM_CALL(fchownat) { return change_owner((int)a, (const char *)b, c, d, (int)e); }
SYSTEM_CALL(utimensat) { return change_times((int)a, (const char *)b, (const long *)c, (int)d); }
SYSTEM_CALL(truncate) { return truncate_path((const char *)a, wide(b, c)); }
SYSTEM_CALL(ftruncate) { return truncate_file(file_of((int)a), wide(b, c)); }
SYSTEM_CALL(fallocate) {
  return allocate_space(file_of((int)a), (int)b, wide(c, d), IS_NARROW ? wide(e, f) : d);
}
SYSTEM_CALL(fadvise) { return advise(file_of((int)a), IS_NARROW ? f : d); }
SYSTEM_CALL(fsync) { return flush(file_of((int)a)); }
SYSTEM_CALL(fdatasync) { return flush(file_of((int)a)); }
SYSTEM_CALL(syncfs) { return file_of((int)a) ? 0 : -EBADF; }
SYSTEM_CALL(sync) { return 0; }

SYSTEM_CALL(umask) {
  unsigned old = process.umask;
  process.umask = a & 0777;
  return (long)old;
}
