// Calls that describe a node. Sizes and counts are those of tmpfs, where replay puts its files.
#include "kernel/files/paths.h"
#include <kstat.h>
#include <string.h>
#include <sys/statfs.h>
#include <sys/statvfs.h>

enum { ENTRY_BYTES = 20, BLOCK_BYTES = 512, BASIC_FIELDS = 0x7ff, TMPFS_MAGIC = 0x01021994 };
enum { VOLUME_PAGES = 65536, SYNC_FLAGS = 0x6000 };
enum { STATUS_FLAGS = AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH | AT_NO_AUTOMOUNT | SYNC_FLAGS };

struct extended_status {
  uint32_t mask, block_size;
  uint64_t attributes;
  uint32_t links, user, group;
  uint16_t mode, unused;
  uint64_t number, size, blocks, known_attributes;
  struct extended_time {
    int64_t seconds;
    uint32_t nanoseconds, unused;
  } accessed, born, changed, modified;
  uint32_t device_major, device_minor, volume_major, volume_minor;
  uint64_t spare[14];
};

struct measures {
  int64_t size, blocks;
  unsigned links;
};

// What is undecided stays so, and makes the result symbolic.
static struct measures measure_directory(struct node *directory) {
  unsigned entries = 2, links = 2;
  node_load(directory);
  for (const struct entry *entry = directory->entries; entry; entry = entry->next) {
    entries += !entry->is_undecided | (entry->node->type == S_IFREG);
    links += entry->node->type == S_IFDIR;
  }
  return (struct measures){(int64_t)entries * ENTRY_BYTES, 0, directory->links ? links : 0};
}

static struct measures measure(struct node *node) {
  switch (type_of(node)) {
  case S_IFDIR: return measure_directory(node);
  case S_IFLNK:
    return (struct measures){node->bytes ? (int64_t)strlen(node->bytes) : 0, 0, node->links};
  case S_IFREG: {
    uint64_t used = whole_pages(node->load ? (uint64_t)node->size : node->stored);
    return (struct measures){node->size, (int64_t)(used / BLOCK_BYTES), node->links};
  }
  default: return (struct measures){0, 0, node->links};
  }
}

static long find_for_status(int at, const char *path, int flags, struct node **node) {
  long error = flags & ~STATUS_FLAGS ? -EINVAL : find_node(at, path, flags, node);
  if (!error && is_random_device(*node) && flags & AT_EMPTY_PATH)
    __tine_unpredictable("it examines a random device, for which replay opens a file");
  return error;
}

static long read_status(int at, const char *path, int flags, struct kstat *status) {
  struct node *node;
  long error = find_for_status(at, path, flags, &node);
  if (error)
    return error;
  struct measures measures = measure(node);
  *status = (struct kstat){.st_dev = node->volume + 1,
                           .st_ino = node->number,
#if __SIZEOF_LONG__ == 4
                           .__st_ino_truncated = (long)node->number,
#endif
                           .st_nlink = measures.links,
                           .st_mode = node->type | node->permissions,
                           .st_uid = node->owner,
                           .st_gid = node->owner,
                           .st_rdev = node->device,
                           .st_size = measures.size,
                           .st_blksize = node->is_terminal ? 1024 : PAGE_BYTES,
                           .st_blocks = measures.blocks,
                           .st_atime_sec = (long)node->accessed.seconds,
                           .st_atime_nsec = node->accessed.nanoseconds,
                           .st_mtime_sec = (long)node->modified.seconds,
                           .st_mtime_nsec = node->modified.nanoseconds,
                           .st_ctime_sec = (long)node->changed.seconds,
                           .st_ctime_nsec = node->changed.nanoseconds};
  return 0;
}

static struct extended_time extend(struct moment time) {
  return (struct extended_time){time.seconds, time.nanoseconds, 0};
}

static long read_extended_status(int at, const char *path, int flags,
                                 struct extended_status *status) {
  struct node *node;
  long error = find_for_status(at, path, flags, &node);
  if (error)
    return error;
  struct measures measures = measure(node);
  *status = (struct extended_status){.mask = BASIC_FIELDS,
                                     .block_size = node->is_terminal ? 1024 : PAGE_BYTES,
                                     .links = measures.links,
                                     .user = node->owner,
                                     .group = node->owner,
                                     .mode = node->type | node->permissions,
                                     .number = node->number,
                                     .size = measures.size,
                                     .blocks = measures.blocks,
                                     .accessed = extend(node->accessed),
                                     .changed = extend(node->changed),
                                     .modified = extend(node->modified),
                                     .device_major = node->device >> 8,
                                     .device_minor = node->device & 0xff,
                                     .volume_minor = node->volume + 1};
  return 0;
}

static long read_volume(int at, const char *path, int flags, struct statfs *status) {
  struct node *node;
  long error = find_node(at, path, flags, &node);
  if (error)
    return error;
  __tine_note_fixed("machine");
  __tine_unpredictable("it asks about a file system");
  *status = (struct statfs){.f_type = TMPFS_MAGIC,
                            .f_bsize = PAGE_BYTES,
                            .f_blocks = VOLUME_PAGES,
                            .f_bfree = VOLUME_PAGES,
                            .f_bavail = VOLUME_PAGES,
                            .f_files = VOLUME_PAGES,
                            .f_ffree = VOLUME_PAGES,
                            .f_namelen = NAME_MAX,
                            .f_frsize = PAGE_BYTES,
                            .f_flags = is_read_only(node) ? ST_RDONLY : 0};
  return 0;
}

static long check_access(int at, const char *path, unsigned wanted, int flags) {
  if (wanted & ~(R_OK | W_OK | X_OK) || flags & ~(AT_EACCESS | AT_SYMLINK_NOFOLLOW | AT_EMPTY_PATH))
    return -EINVAL;
  struct node *node;
  long error = find_node(at, path, flags, &node);
  if (error)
    return error;
  return fork_on(permits(node, wanted)) ? 0 : -EACCES;
}

// The model keeps no path for an open file.
static const char *name_of_descriptor(int descriptor) {
  struct node *node = any_file_of(descriptor)->node;
  __tine_unpredictable("it reads a link in /proc");
  if (type_of(node) != S_IFIFO && type_of(node) != S_IFSOCK && !node->is_terminal)
    __tine_unsupported("reading the link in /proc to a file");
  return node->is_terminal ? "/dev/pts/0" : node->type == S_IFIFO ? "pipe:[1]" : "socket:[1]";
}

static long read_link(int at, const char *path, char *target, int room) {
  if (room <= 0)
    return -EINVAL;
  struct node *node;
  long error =
      find_node(at, path, AT_SYMLINK_NOFOLLOW | (at == AT_FDCWD ? 0 : AT_EMPTY_PATH), &node);
  if (error)
    return error;
  if (!surely(node->type == S_IFLNK))
    return *path ? -EINVAL : -ENOENT;
  const char *text = node->bytes ? node->bytes : name_of_descriptor((int)node->source);
  size_t length = at_most(room, strlen(text));
  __tine_copy(target, text, length);
  return (long)length;
}

// No node has extended attributes.
static long read_attribute(int at, const char *path, int flags, long result) {
  struct node *node;
  long error = find_node(at, path, flags, &node);
  return error ? error : result;
}

#define PATH(a) AT_FDCWD, (const char *)(a), 0
#define LINK(a) AT_FDCWD, (const char *)(a), AT_SYMLINK_NOFOLLOW
// A negative descriptor must not pass for AT_FDCWD.
#define DESCRIPTOR(a) descriptor_check((int)(a)), "", AT_EMPTY_PATH

SYSTEM_CALL(stat) { return read_status(PATH(a), (struct kstat *)b); }
SYSTEM_CALL(lstat) { return read_status(LINK(a), (struct kstat *)b); }
SYSTEM_CALL(fstat) { return read_status(DESCRIPTOR(a), (struct kstat *)b); }
SYSTEM_CALL(fstatat) { return read_status((int)a, (const char *)b, (int)d, (struct kstat *)c); }
SYSTEM_CALL(statx) {
  return read_extended_status((int)a, (const char *)b, (int)c, (struct extended_status *)e);
}
SYSTEM_CALL(statfs) { return read_volume(PATH(a), (struct statfs *)(IS_NARROW ? c : b)); }
SYSTEM_CALL(fstatfs) { return read_volume(DESCRIPTOR(a), (struct statfs *)(IS_NARROW ? c : b)); }
SYSTEM_CALL(access) { return check_access(AT_FDCWD, (const char *)a, b, 0); }
SYSTEM_CALL(faccessat) { return check_access((int)a, (const char *)b, c, 0); }
SYSTEM_CALL(faccessat2) { return check_access((int)a, (const char *)b, c, (int)d); }
SYSTEM_CALL(readlink) { return read_link(AT_FDCWD, (const char *)a, (char *)b, (int)c); }
SYSTEM_CALL(readlinkat) { return read_link((int)a, (const char *)b, (char *)c, (int)d); }
SYSTEM_CALL(getxattr) { return read_attribute(PATH(a), -ENODATA); }
SYSTEM_CALL(lgetxattr) { return read_attribute(LINK(a), -ENODATA); }
SYSTEM_CALL(fgetxattr) { return read_attribute(DESCRIPTOR(a), -ENODATA); }
SYSTEM_CALL(listxattr) { return read_attribute(PATH(a), 0); }
SYSTEM_CALL(llistxattr) { return read_attribute(LINK(a), 0); }
SYSTEM_CALL(flistxattr) { return read_attribute(DESCRIPTOR(a), 0); }
