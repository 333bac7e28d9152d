// Calls that add, remove and move the entries of directories.
#include "kernel/files/paths.h"

enum { NO_REPLACE = 1, EXCHANGE = 2 };

static long locate_new(int at, const char *path, bool as_directory, struct location *location) {
  long error = locate(at, path, AS_NAMED | MAY_BE_MISSING, location);
  return error ? error : check_creation(location, as_directory);
}

static long make_directory(int at, const char *path, unsigned mode) {
  struct location location;
  long error = locate_new(at, path, true, &location);
  if (error)
    return error;
  unsigned inherited = location.directory->permissions & S_ISGID;
  create(&location, node_new(S_IFDIR, (mode & 01777 & ~process.umask) | inherited,
                             location.directory->volume));
  return 0;
}

static long make_symbolic_link(const char *target, int at, const char *path) {
  char room[PATH_MAX + 1];
  struct text text;
  struct location location;
  long error = read_path(target, room, &text);
  if (error || (error = *room ? locate_new(at, path, false, &location) : -ENOENT))
    return error;
  create(&location, link_new(text, location.directory->volume));
  return 0;
}

static long make_hard_link(int old_at, const char *old_path, int at, const char *path, int flags) {
  if (flags & ~(AT_SYMLINK_FOLLOW | AT_EMPTY_PATH))
    return -EINVAL;
  struct node *node;
  struct location location;
  flags = (flags & AT_EMPTY_PATH) | (flags & AT_SYMLINK_FOLLOW ? 0 : AT_SYMLINK_NOFOLLOW);
  long error = find_node(old_at, old_path, flags, &node);
  if (error || (error = locate(at, path, AS_NAMED | MAY_BE_MISSING, &location)))
    return error;
  error = check_creation(&location, false);
  if (error && error != -EACCES) // Linux looks at the directory's permissions later
    return error;
  if (node->volume != location.directory->volume)
    return -EXDEV;
  if (node->owner != USER)
    return -EPERM;
  if (error || is_directory(node))
    return error ? error : -EPERM;
  node->links++;
  node->changed = calendar_time();
  node_notify(node, EVENT_LINKS);
  create(&location, node);
  return 0;
}

static long check_removal(const struct location *location) {
  const struct node *directory = location->directory;
  if (!permits(directory, W_OK))
    return -EACCES;
  if (directory->owner != USER && location->node->owner != USER && directory->permissions & S_ISVTX)
    return -EPERM;
  return 0;
}

static bool is_empty(struct node *directory) {
  node_load(directory);
  for (const struct entry *entry = directory->entries; entry; entry = entry->next)
    if (!entry->is_undecided)
      return false;
  directory_settle(directory);
  return !directory->entries;
}

static void remove_entry(const struct location *location) {
  directory_remove(location->directory, location->entry);
  location->node->links--;
  location->node->changed = calendar_time();
}

static long check_unlinking(const struct location *location) {
  if (location->has_slash)
    return is_directory(location->node) ? -EISDIR : -ENOTDIR;
  long error = check_removal(location);
  return !error && is_directory(location->node) ? -EISDIR : error;
}

static long check_directory_removal(const struct location *location) {
  long error = check_removal(location);
  if (error)
    return error;
  if (!is_directory(location->node))
    return -ENOTDIR;
  return is_empty(location->node) ? 0 : -ENOTEMPTY;
}

static long remove_path(int at, const char *path, int flags) {
  static const int directory_errors[] = {
      [LAST_DOT] = EINVAL, [LAST_DOT_DOT] = ENOTEMPTY, [LAST_ROOT] = EBUSY};
  struct location location;
  long error = flags & ~AT_REMOVEDIR ? -EINVAL : locate(at, path, AS_NAMED, &location);
  if (error)
    return error;
  if (location.last != LAST_PLAIN)
    return flags ? -directory_errors[location.last] : -EISDIR;
  if (is_read_only(location.directory))
    return -EROFS;
  error = flags ? check_directory_removal(&location) : check_unlinking(&location);
  if (error)
    return error;
  remove_entry(&location);
  node_notify(location.node, EVENT_LINKS);
  entry_notify(location.directory, location.entry, IN_DELETE);
  return 0;
}

static bool is_within(const struct node *directory, const struct node *ancestor) {
  while (directory != ancestor && directory != &root_directory)
    directory = directory->parent;
  return directory == ancestor;
}

static long check_names_to_move(const struct location *from, const struct location *to,
                                unsigned flags) {
  if (from->directory->volume != to->directory->volume)
    return -EXDEV;
  if (from->last != LAST_PLAIN)
    return -EBUSY;
  if (to->last != LAST_PLAIN)
    return flags & NO_REPLACE ? -EEXIST : -EBUSY;
  if (is_read_only(from->directory))
    return -EROFS;
  if (!to->node && (flags & EXCHANGE || !to->directory->links))
    return -ENOENT;
  if (to->node && flags & NO_REPLACE)
    return -EEXIST;
  if ((from->has_slash && !is_directory(from->node)) ||
      (to->has_slash && !is_directory(flags & EXCHANGE ? to->node : from->node)))
    return -ENOTDIR;
  if (is_within(to->directory, from->node))
    return -EINVAL;
  if (to->node && is_within(from->directory, to->node))
    return flags & EXCHANGE ? -EINVAL : -ENOTEMPTY;
  return 0;
}

static long check_nodes_to_move(const struct location *from, const struct location *to,
                                unsigned flags) {
  long error = check_removal(from);
  if (error || (error = to->node ? check_removal(to) : check_creation(to, true)))
    return error;
  bool replaces = to->node && !(flags & EXCHANGE);
  if (replaces && is_directory(from->node) != is_directory(to->node))
    return is_directory(from->node) ? -ENOTDIR : -EISDIR;
  // A directory's ".." changes.
  if (from->directory != to->directory && is_directory(from->node) && !permits(from->node, W_OK))
    return -EACCES;
  return replaces && is_directory(to->node) && !is_empty(to->node) ? -ENOTEMPTY : 0;
}

static long move(int old_at, const char *old_path, int at, const char *path, unsigned flags) {
  if (flags > EXCHANGE)
    return -EINVAL;
  struct location from, to;
  long error = locate(old_at, old_path, AS_NAMED, &from);
  if (error || (error = locate(at, path, AS_NAMED | MAY_BE_MISSING, &to)) ||
      (error = check_names_to_move(&from, &to, flags)) || from.node == to.node ||
      (error = check_nodes_to_move(&from, &to, flags)))
    return error;
  struct entry *replaced = to.entry;
  directory_remove(from.directory, from.entry);
  entry_notify(from.directory, from.entry, IN_MOVED_FROM);
  if (flags & EXCHANGE)
    directory_remove(to.directory, replaced);
  else if (to.node)
    remove_entry(&to);
  struct node *other = to.node;
  give_name(&to, from.node, IN_MOVED_TO);
  node_notify(from.node, IN_MOVE_SELF);
  if (flags & EXCHANGE) {
    entry_notify(to.directory, replaced, IN_MOVED_FROM);
    give_name(&from, other, IN_MOVED_TO);
  }
  if (other)
    node_notify(other, flags & EXCHANGE ? IN_MOVE_SELF : EVENT_LINKS);
  return 0;
}

#define PATH(a) AT_FDCWD, (const char *)(a)
#define AT(a, b) (int)(a), (const char *)(b)

SYSTEM_CALL(mkdir) { return make_directory(PATH(a), b); }
SYSTEM_CALL(mkdirat) { return make_directory(AT(a, b), c); }
SYSTEM_CALL(symlink) { return make_symbolic_link((const char *)a, PATH(b)); }
SYSTEM_CALL(symlinkat) { return make_symbolic_link((const char *)a, AT(b, c)); }
SYSTEM_CALL(link) { return make_hard_link(PATH(a), PATH(b), 0); }
SYSTEM_CALL(linkat) { return make_hard_link(AT(a, b), AT(c, d), (int)e); }
SYSTEM_CALL(unlink) { return remove_path(PATH(a), 0); }
SYSTEM_CALL(rmdir) { return remove_path(PATH(a), AT_REMOVEDIR); }
SYSTEM_CALL(unlinkat) { return remove_path(AT(a, b), (int)c); }
SYSTEM_CALL(rename) { return move(PATH(a), PATH(b), 0); }
SYSTEM_CALL(renameat) { return move(AT(a, b), AT(c, d), 0); }
SYSTEM_CALL(renameat2) { return move(AT(a, b), AT(c, d), e); }
