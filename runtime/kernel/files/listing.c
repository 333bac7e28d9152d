// Reading a directory, and the calls about the working directory.
#include "kernel/files/paths.h"

// A directory's offset is the position of the next name. The newest entry comes first, so one that
// is made during a listing is not seen, and removing one moves no other.
enum { POSITION_DOT = 0, POSITION_DOT_DOT = 1, POSITION_LAST = INT_MAX - 1 };

struct record {
  uint64_t number;
  int64_t next;
  uint16_t length;
  uint8_t type;
  char name[];
};

struct listing {
  struct file *file;
  char *bytes;
  size_t used, room;
};

// False if there is no room.
static bool list(struct listing *listing, int64_t position, struct text name, struct node *node) {
  if (position < listing->file->offset)
    return true;
  size_t length = name_length(name), size = (offsetof(struct record, name) + length + 8) & -8;
  if (size > listing->room - listing->used)
    return false;
  struct record *record = (struct record *)(listing->bytes + listing->used);
  __tine_fill(record, 0, size);
  record->number = node->number;
  record->next = listing->file->offset = position + 1;
  record->length = (uint16_t)size;
  record->type = node->type >> 12; // it may stay symbolic
  __tine_copy(record->name, name.bytes, length);
  listing->used += size;
  return true;
}

static long read_directory(struct file *file, char *bytes, unsigned room) {
  if (!file)
    return -EBADF;
  struct node *directory = file->node;
  if (!is_directory(directory))
    return -ENOTDIR;
  if (!directory->links)
    return -ENOENT;
  directory_settle(directory);
  if (directory->is_partial)
    __tine_unpredictable("it lists a system directory");
  else if (directory->entries && directory->entries->next)
    __tine_unpredictable("it lists a directory, in an order that depends on the file system");
  node_notify(directory, IN_ACCESS);
  struct listing listing = {file, bytes, 0, room};
  bool fits = list(&listing, POSITION_DOT, LITERAL("."), directory) &&
              list(&listing, POSITION_DOT_DOT, LITERAL(".."), directory->parent);
  for (const struct entry *entry = directory->entries; entry && fits; entry = entry->next)
    fits = list(&listing, POSITION_LAST - entry->serial, entry->name, entry->node);
  return fits || listing.used ? (long)listing.used : -EINVAL;
}

// Writes the path backwards from `end`, and returns its start; or NULL if it would pass `start`.
static char *write_path(const struct node *directory, const char *start, char *end) {
  for (; directory != &root_directory; directory = directory->parent) {
    const struct entry *entry = directory->parent->entries;
    while (entry->node != directory)
      entry = entry->next;
    size_t length = name_length(entry->name);
    if ((size_t)(end - start) <= length)
      return NULL;
    end -= length;
    __tine_copy(end, entry->name.bytes, length);
    *--end = '/';
  }
  if (!*end)
    *--end = '/';
  return end;
}

static long read_working_directory(char *to, size_t room) {
  if (!working_directory->links)
    return -ENOENT;
  char path[PATH_MAX], *end = path + sizeof path - 1;
  *end = '\0';
  const char *start = write_path(working_directory, path, end);
  if (!start)
    return -ENAMETOOLONG;
  size_t size = end + 1 - start;
  if (size > room || is_made_to_fail(FAIL_GETCWD))
    return -ERANGE;
  __tine_copy(to, start, size);
  return (long)size;
}

static long find_to_enter(int at, const char *path, int flags, struct node **directory) {
  long error = find_node(at, path, flags, directory);
  if (error)
    return error;
  if (!is_directory(*directory))
    return -ENOTDIR;
  return fork_on(permits(*directory, X_OK)) ? 0 : -EACCES;
}

static long change_directory(int at, const char *path, int flags) {
  struct node *directory;
  long error = find_to_enter(at, path, flags, &directory);
  if (!error)
    working_directory = directory;
  return error;
}

SYSTEM_CALL(getdents64) { return read_directory(file_of((int)a), (char *)b, c); }
SYSTEM_CALL(getcwd) { return read_working_directory((char *)a, b); }
SYSTEM_CALL(chdir) { return change_directory(AT_FDCWD, (const char *)a, 0); }
SYSTEM_CALL(fchdir) { return change_directory(descriptor_check((int)a), "", AT_EMPTY_PATH); }

SYSTEM_CALL(chroot) {
  struct node *directory;
  long error = find_to_enter(AT_FDCWD, (const char *)a, 0, &directory);
  return error ? error : -EPERM;
}
