// <fts.h>: BSD's walk of a tree. On i386 there are only the "64" names.
#include "engine.h"
#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// clang-format off
enum { COMFOLLOW = 1, LOGICAL = 2, NOCHDIR = 4, NOSTAT = 8, PHYSICAL = 16, SEEDOT = 32, XDEV = 64,
       ALL_OPTIONS = 255, NAMEONLY = 256 };
enum { FTS_D = 1, FTS_DC, FTS_DEFAULT, FTS_DNR, FTS_DOT, FTS_DP, FTS_ERR, FTS_F, FTS_INIT, FTS_NS,
       FTS_NSOK, FTS_SL, FTS_SLNONE };
// clang-format on
enum { AGAIN = 1, FOLLOW, NO_INSTRUCTION, SKIP };
enum { PATH_ROOM = 2 * PATH_MAX };

// glibc's FTSENT
struct entry {
  struct entry *cycle, *parent, *next;
  long number;
  void *pointer;
  char *access_path, *path;
  int error;
  int way_back; // a descriptor of the parent, where ".." is not it; otherwise -1
  unsigned short path_length, name_length;
  ino_t inode;
  dev_t device;
  nlink_t links;
  short level;
  unsigned short kind, entered, instruction;
  struct stat *status;
  char name[];
};

typedef int comparison(const void *, const void *);

// The first two fields are those of glibc's FTS that programs read.
struct walk {
  struct entry *current, *children;
  comparison *compare;
  int options, start;
  bool names_only; // of the children
  dev_t device;
  char path[PATH_ROOM]; // that of the current entry, which all entries share
};

static bool is_dot(const char *name) { return !strcmp(name, ".") || !strcmp(name, ".."); }

static struct entry *new_entry(struct walk *walk, struct entry *parent, const char *name) {
  size_t length = strlen(name), size = (sizeof(struct entry) + length + 8) / 8 * 8;
  struct entry *entry =
      __tine_allocate(size + sizeof(struct stat), 8, TINE_ZEROED | TINE_NEVER_FAILS);
  entry->parent = parent;
  entry->level = (short)(parent ? parent->level + 1 : -1);
  entry->path = walk->path;
  entry->access_path = memcpy(entry->name, name, length);
  entry->path_length = entry->name_length = length;
  entry->way_back = -1;
  entry->instruction = NO_INSTRUCTION;
  entry->status = (struct stat *)((char *)entry + size);
  return entry;
}

static void free_list(struct entry *entry) {
  for (struct entry *next; entry; entry = next) {
    next = entry->next;
    __tine_free(entry);
  }
}

static int classify(const struct walk *walk, struct entry *entry, const char *path, bool follow) {
  struct stat *status = entry->status;
  follow |= (walk->options & LOGICAL) != 0;
  if ((follow ? stat : lstat)(path, status)) {
    int error = errno;
    if (follow && !lstat(path, status))
      return errno = 0, FTS_SLNONE;
    entry->error = error;
    return FTS_NS;
  }
  if (!S_ISDIR(status->st_mode))
    return S_ISLNK(status->st_mode) ? FTS_SL : S_ISREG(status->st_mode) ? FTS_F : FTS_DEFAULT;
  entry->device = status->st_dev;
  entry->inode = status->st_ino;
  entry->links = status->st_nlink;
  if (entry->level && is_dot(entry->name))
    return FTS_DOT;
  for (struct entry *above = entry->parent; above->level >= 0; above = above->parent)
    if (above->inode == entry->inode && above->device == entry->device)
      return entry->cycle = above, FTS_DC;
  return FTS_D;
}

static void insert(const struct walk *walk, struct entry **list, struct entry *entry) {
  while (*list && (!walk->compare || walk->compare((void *)list, (void *)&entry) <= 0))
    list = &(*list)->next;
  entry->next = *list;
  *list = entry;
}

static size_t prefix_length(const struct entry *folder) {
  return folder->path_length - (folder->path[folder->path_length - 1] == '/');
}

static int classify_child(const struct walk *walk, struct entry *child, int type) {
  bool skips_stat = (walk->options & NOSTAT) && (walk->options & PHYSICAL);
  if (walk->names_only || (skips_stat && type != DT_DIR && type != DT_UNKNOWN))
    return FTS_NSOK;
  char path[PATH_ROOM + NAME_MAX + 1];
  stpcpy(stpcpy(stpcpy(path, child->parent->access_path), "/"), child->name);
  return classify(walk, child, path, false);
}

static bool list_children(struct walk *walk, bool names_only) {
  struct entry *folder = walk->current;
  free_list(walk->children);
  walk->children = NULL;
  walk->names_only = names_only;
  DIR *stream = opendir(folder->access_path);
  if (!stream)
    return false;
  for (const struct dirent *found; (found = readdir(stream));) {
    if (!(walk->options & SEEDOT) && is_dot(found->d_name))
      continue;
    struct entry *child = new_entry(walk, folder, found->d_name);
    child->path_length += prefix_length(folder) + 1;
    if (child->path_length >= PATH_ROOM)
      __tine_unsupported("fts in a very deep tree");
    if (walk->options & NOCHDIR)
      child->access_path = walk->path;
    child->kind = classify_child(walk, child, found->d_type);
    insert(walk, &walk->children, child);
  }
  closedir(stream);
  return true;
}

static void follow_link(const struct walk *walk, struct entry *entry) {
  entry->kind = classify(walk, entry, entry->access_path, true);
  if (entry->kind == FTS_D && !(walk->options & NOCHDIR))
    entry->way_back = open(".", O_RDONLY);
}

static void leave(const struct walk *walk, struct entry *folder) {
  if (folder->entered && (!folder->level || folder->way_back >= 0))
    fchdir(folder->level ? folder->way_back : walk->start);
  else if (folder->entered)
    chdir("..");
  if (folder->way_back >= 0)
    close(folder->way_back);
  folder->way_back = -1;
  folder->entered = false;
  folder->kind = FTS_DP;
}

static struct entry *visit(struct walk *walk, struct entry *entry) {
  char *end = walk->path + entry->path_length - entry->name_length;
  strcpy(end, entry->name);
  if (entry->level) {
    end[-1] = '/';
  } else {
    // A root is named by its last component from now on.
    const char *slash = strrchr(walk->path, '/');
    if (slash && (slash != walk->path || slash[1]))
      entry->name_length = stpcpy(entry->name, slash + 1) - entry->name;
    entry->access_path = walk->path;
    walk->device = entry->device;
  }
  if (entry->level && entry->instruction == FOLLOW) {
    entry->instruction = NO_INSTRUCTION;
    follow_link(walk, entry);
  }
  return walk->current = entry;
}

static struct entry *descend(struct walk *walk, bool skipped) {
  struct entry *folder = walk->current;
  skipped |= (walk->options & XDEV) && folder->device != walk->device;
  bool listed = skipped || (walk->children && !walk->names_only) || list_children(walk, false);
  int error = errno;
  struct entry *first = walk->children;
  walk->children = NULL;
  if (skipped || !first) {
    free_list(first);
    leave(walk, folder);
    if (!listed) {
      folder->kind = FTS_DNR;
      folder->error = error;
    }
    return folder;
  }
  folder->entered = !(walk->options & NOCHDIR) && !chdir(folder->access_path);
  return visit(walk, first);
}

struct entry *fts64_read(struct walk *walk) {
  struct entry *entry = walk->current;
  if (!entry)
    return NULL;
  int instruction = entry->instruction;
  entry->instruction = NO_INSTRUCTION;
  if (instruction == AGAIN)
    return entry->kind = classify(walk, entry, entry->access_path, false), entry;
  if (instruction == FOLLOW && (entry->kind == FTS_SL || entry->kind == FTS_SLNONE))
    return follow_link(walk, entry), entry;
  if (entry->kind == FTS_D)
    return descend(walk, instruction == SKIP);
  struct entry *folder = entry->parent;
  do {
    struct entry *next = entry->next;
    __tine_free(entry);
    entry = next;
  } while (entry && entry->level && entry->instruction == SKIP);
  if (entry)
    return visit(walk, entry);
  if (folder->level < 0) {
    __tine_free(folder);
    errno = 0;
    return walk->current = NULL;
  }
  walk->path[folder->path_length] = '\0';
  leave(walk, folder);
  return walk->current = folder;
}

int fts64_close(struct walk *walk) {
  for (struct entry *entry = walk->current, *parent; entry; entry = parent) {
    parent = entry->parent;
    free_list(entry);
  }
  free_list(walk->children);
  int result = walk->options & NOCHDIR ? 0 : fchdir(walk->start) | close(walk->start);
  free(walk);
  return result;
}

struct walk *fts64_open(char *const *roots, int options, comparison *compare) {
  if (options & ~ALL_OPTIONS)
    return errno = EINVAL, NULL;
  struct walk *walk = calloc(1, sizeof *walk);
  if (!walk)
    return NULL;
  walk->compare = compare;
  walk->options = options | NOCHDIR;
  struct entry *top = new_entry(walk, NULL, "");
  walk->current = new_entry(walk, top, "");
  walk->current->kind = FTS_INIT;
  for (; *roots; roots++) {
    size_t length = strlen(*roots);
    if (!length || length >= PATH_ROOM) {
      fts64_close(walk);
      return errno = length ? ENAMETOOLONG : ENOENT, NULL;
    }
    struct entry *root = new_entry(walk, top, *roots);
    root->kind = classify(walk, root, root->name, options & COMFOLLOW);
    insert(walk, &walk->current->next, root);
  }
  if (!(options & (LOGICAL | NOCHDIR)) && (walk->start = open(".", O_RDONLY)) >= 0)
    walk->options = options;
  return walk;
}

struct entry *fts64_children(struct walk *walk, int options) {
  errno = options && options != NAMEONLY ? EINVAL : 0;
  if (errno)
    return NULL;
  if (walk->current->kind == FTS_INIT)
    return walk->current->next;
  return walk->current->kind == FTS_D && list_children(walk, options) ? walk->children : NULL;
}

int fts64_set(struct walk *walk, struct entry *entry, int instruction) {
  (void)walk;
  if ((unsigned)instruction > SKIP)
    return errno = EINVAL, 1;
  entry->instruction = instruction;
  return 0;
}

#if __SIZEOF_LONG__ == 8
weak_alias(fts64_open, fts_open);
weak_alias(fts64_read, fts_read);
weak_alias(fts64_children, fts_children);
weak_alias(fts64_set, fts_set);
weak_alias(fts64_close, fts_close);
#endif
