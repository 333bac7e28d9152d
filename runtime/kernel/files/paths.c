// Follows a path. A symbolic name is compared without branches, so it forks once for each entry
// that it can be and once for all the names that are missing, whatever their lengths.
#include "kernel/files/paths.h"
#include <string.h>

enum { MOST_LINKS = 40, SHORT_NAME_BYTES = 16 };

long read_path(const char *path, char *room, struct text *text) {
  size_t count = __tine_copy_text(room, path, PATH_MAX);
  bool has_ended = count && surely(!room[count - 1]);
  if (has_ended)
    count--;
  for (size_t i = 0; i < count && !surely(has_ended); i++)
    has_ended |= !room[i];
  // What is left may be at fault, so it is read as any string is.
  if (!has_ended) {
    count += strnlen(path + count, PATH_MAX - count);
    if (count == PATH_MAX)
      return -ENAMETOOLONG;
    __tine_copy(room, path, count);
  }
  room[count] = '\0';
  *text = (struct text){room, count};
  return 0;
}

static struct text skip(struct text text, size_t count) {
  return (struct text){text.bytes + count, text.bound - count};
}

static struct text skip_slashes(struct text text) {
  while (text.bytes[0] == '/')
    text = skip(text, 1);
  return text;
}

// Whether there is a slash, and whether another name follows one.
struct shape {
  bool has_slash, goes_on;
};

static struct shape shape_of(struct text text) {
  struct shape shape = {false, false};
  bool over = false;
  for (size_t i = 0; i < text.bound && !surely(over | shape.goes_on); i++) {
    over |= !text.bytes[i];
    shape.goes_on |= !over & shape.has_slash & (text.bytes[i] != '/');
    shape.has_slash |= !over & (text.bytes[i] == '/');
  }
  return shape;
}

static bool is_too_long(struct text name) {
  bool goes_on = name.bound > NAME_MAX;
  for (size_t i = 0; i <= NAME_MAX && !surely(!goes_on); i++)
    goes_on &= !ends_name(name.bytes[i]);
  return goes_on;
}

static bool is_dots(struct text name) {
  return (int)same_name(name, LITERAL(".")) | same_name(name, LITERAL(".."));
}

// A searcher gives each side of a fork a like share. So a file that exists is split off first, and
// then a missing one, before the many ways to spell a path with dots and slashes. Each of these
// forks would be made later anyway.
static void fork_usual_names_first(struct node *directory, struct text text) {
  bool exists = false, is_unusual = (text.bytes[0] == '/') | is_dots(text);
  node_load(directory);
  for (const struct entry *entry = directory->entries; entry; entry = entry->next)
    if (entry->is_undecided)
      is_unusual |= same_name(text, entry->name);
    else
      exists |= same_name(text, entry->name);
  if (!fork_on(exists))
    fork_on(is_unusual);
}

static void look_up(struct node *directory, struct text name, struct location *location) {
  location->directory = directory;
  location->name = name;
  location->last = LAST_PLAIN;
  location->entry = NULL;
  if (is_dots(name)) {
    location->last = fork_on(name.bytes[1] == '.') ? LAST_DOT_DOT : LAST_DOT;
    location->node = location->last == LAST_DOT ? directory : directory->parent;
    return;
  }
  location->entry = directory_find(directory, name);
  location->node = location->entry ? location->entry->node : NULL;
}

static bool is_concrete(struct text name) {
  size_t i = 0;
  while (surely(!ends_name(name.bytes[i])))
    i++;
  return i && surely(ends_name(name.bytes[i]));
}

// Whether a missing name is the last of its path. One condition on all its bytes would tie them
// together and slow every later query about them, which costs more than a fork for each short
// length.
static bool is_last(struct text name, struct location *location) {
  for (size_t i = 0; i < SHORT_NAME_BYTES && !ends_name(name.bytes[0]); i++)
    name = skip(name, 1);
  if (!name.bytes[0])
    return true;
  if (name.bytes[0] == '/' && fork_on(!ends_name(name.bytes[1])))
    return false;
  struct shape shape = shape_of(name);
  location->has_slash |= shape.has_slash;
  return !fork_on(shape.goes_on);
}

static long handle_missing(unsigned how, struct location *location) {
  struct text name = location->name;
  if (!(how & MAY_BE_MISSING))
    __tine_note_fixed("files");
  if (location->directory->is_partial && is_concrete(name)) {
    location->is_unknown = true;
    __tine_unpredictable("it looks for a file that a real system may have");
  }
  if (is_too_long(name))
    return -ENAMETOOLONG;
  if (!(how & MAY_BE_MISSING) && !(how & AS_NAMED && is_read_only(location->directory)))
    return -ENOENT;
  return fork_on(name.bytes[0]) && fork_on(is_last(name, location)) ? 0 : -ENOENT;
}

static long check_search(struct node *directory) {
  if (!directory)
    return -EBADF;
  if (!is_directory(directory))
    return -ENOTDIR;
  return fork_on(permits(directory, X_OK)) ? 0 : -EACCES;
}

static long walk(struct node *directory, struct text text, unsigned how, struct location *location);

static long follow_link(unsigned how, struct location *location) {
  const struct node *link = location->node;
  if (++location->links_followed > MOST_LINKS)
    return -ELOOP;
  if (link->bytes)
    return walk(location->directory, (struct text){link->bytes, link->stored}, how, location);
  const struct file *file = any_file_of((int)link->source);
  location->node = file ? file->node : NULL;
  return file ? 0 : -ENOENT;
}

// A type that is still symbolic is never that of a link.
static bool is_link(const struct node *node) { return surely(node->type == S_IFLNK); }

// The last name has been found.
static long finish(unsigned how, bool has_slash, struct location *location) {
  location->has_slash |= has_slash;
  if (how & AS_NAMED || !(how & FOLLOW || has_slash))
    return 0;
  long error = is_link(location->node) ? follow_link(how | FOLLOW, location) : 0;
  if (error || !has_slash || how & MAY_BE_MISSING)
    return error;
  return is_directory(location->node) ? 0 : -ENOTDIR;
}

// `directory` is NULL if its descriptor is not open.
static long walk(struct node *directory, struct text text, unsigned how,
                 struct location *location) {
  if (directory && __tine_is_symbolic(text.bytes[0]))
    fork_usual_names_first(directory, text);
  if (text.bytes[0] == '/') {
    directory = &root_directory;
    if (!shape_of(text).goes_on) {
      location->directory = location->node = directory;
      location->entry = NULL;
      location->last = LAST_ROOT;
      return 0;
    }
    text = skip_slashes(text);
  }
  for (;; text = skip_slashes(text)) {
    long error = check_search(directory);
    if (error)
      return text.bytes[0] ? error : -ENOENT;
    look_up(directory, text, location);
    if (!location->node)
      return handle_missing(how, location);
    text = skip(text, name_length(text));
    if (!text.bytes[0])
      return finish(how, false, location);
    // Whatever follows the slash, the outcome is the same.
    if (!(how & ~FOLLOW) && !is_link(location->node) && !is_directory(location->node))
      return -ENOTDIR;
    if (!shape_of(text).goes_on)
      return finish(how, true, location);
    bool had_slash = location->has_slash;
    if (is_link(location->node) && (error = follow_link(FOLLOW, location)))
      return error;
    location->has_slash = had_slash;
    directory = location->node;
  }
}

static struct node *node_at(int at) {
  if (at == AT_FDCWD)
    return working_directory;
  const struct file *file = any_file_of(at);
  return file ? file->node : NULL;
}

long locate(int at, const char *path, unsigned how, struct location *location) {
  struct text text;
  location->has_slash = location->is_unknown = false;
  location->links_followed = 0;
  long error = read_path(path, location->path, &text);
  return error ? error : walk(node_at(at), text, how, location);
}

long find_node(int at, const char *path, int flags, struct node **node) {
  if (flags & AT_EMPTY_PATH && (!path || !*path)) {
    *node = node_at(at);
    return *node ? 0 : -EBADF;
  }
  struct location location;
  long error = locate(at, path, fork_on(flags & AT_SYMLINK_NOFOLLOW) ? 0 : FOLLOW, &location);
  *node = error ? NULL : location.node;
  return error;
}

long check_creation(const struct location *location, bool as_directory) {
  if (location->node)
    return -EEXIST;
  if (!location->directory->links || (!as_directory && fork_on(location->has_slash)))
    return -ENOENT;
  if (is_read_only(location->directory))
    return -EROFS;
  return fork_on(permits(location->directory, W_OK)) ? 0 : -EACCES;
}

void give_name(struct location *location, struct node *node, unsigned event) {
  location->entry = directory_add(location->directory, location->name, node);
  location->node = node;
  node_note_change(location->directory);
  entry_notify(location->directory, location->entry, event);
}
