// The entries of directories. Names may be symbolic, both those looked for and those created.
#include "kernel/files/paths.h"

// The way to the working directory is there from the start. The rest is loaded when it is needed.
SHARED static struct node temporary_directory;
#define DIRECTORY(inode, mode, user, file_system, above, ...) \
  {.type = S_IFDIR,                                           \
   .permissions = (mode),                                     \
   .owner = (user),                                           \
   .links = 1,                                                \
   .number = (inode),                                         \
   .volume = (file_system),                                   \
   .accessed = {START_OF_RUN, 0},                             \
   .modified = {START_OF_RUN, 0},                             \
   .changed = {START_OF_RUN, 0},                              \
   .parent = (above),                                         \
   __VA_ARGS__}
SHARED static struct node first_directory =
    DIRECTORY(6, 0700, USER, VOLUME_TEMPORARY, &temporary_directory);
SHARED static struct entry work_entry = {.name = {"work", 4}, .node = &first_directory};
SHARED static struct node temporary_directory =
    DIRECTORY(5, 01777, ROOT_USER, VOLUME_TEMPORARY, &root_directory, .entries = &work_entry);
SHARED static struct entry temporary_entry = {.name = {"tmp", 3}, .node = &temporary_directory};
SHARED struct node root_directory =
    DIRECTORY(4, 0755, ROOT_USER, VOLUME_SYSTEM, &root_directory, .entries = &temporary_entry,
              .is_partial = true, .load = add_system_files);

KEPT struct node *working_directory = &first_directory;

bool same_name(struct text text, struct text name) {
  size_t last = text.bound < name.bound ? text.bound : name.bound;
  bool same = true, over = false;
  for (size_t i = 0; i <= last && !surely(!same | over); i++) {
    char given = text.bytes[i], wanted = name.bytes[i];
    bool ends = ends_name(wanted);
    same &= over | (ends & ends_name(given)) | (!ends & (given == wanted));
    over |= ends;
  }
  return same;
}

static void unlist(struct node *directory, const struct entry *entry) {
  struct entry **link = &directory->entries;
  while (*link != entry)
    link = &(*link)->next;
  *link = entry->next;
}

// Whether the entry is still there.
static bool entry_settle(struct node *directory, struct entry *entry) {
  bool is_there = !entry->is_undecided || type_of(entry->node) == S_IFREG;
  entry->is_undecided = false;
  if (!is_there)
    unlist(directory, entry);
  return is_there;
}

void directory_settle(struct node *directory) {
  node_load(directory);
  for (struct entry *entry = directory->entries; entry; entry = entry->next)
    entry_settle(directory, entry);
}

struct entry *directory_find(struct node *directory, struct text name) {
  node_load(directory);
  for (struct entry *entry = directory->entries; entry; entry = entry->next)
    if (same_name(name, entry->name))
      return entry_settle(directory, entry) ? entry : NULL;
  return NULL;
}

static char *keep_text(struct text text) {
  char *copy = kernel_allocate(text.bound + 1);
  __tine_copy(copy, text.bytes, text.bound);
  return copy;
}

struct entry *directory_add(struct node *directory, struct text name, struct node *node) {
  UNTRACKED static unsigned serial;
  struct entry *entry = kernel_allocate(sizeof *entry);
  entry->next = directory->entries;
  entry->name = (struct text){keep_text(name), name.bound};
  entry->node = node;
  entry->serial = ++serial;
  directory->entries = entry;
  node->parent = directory;
  return entry;
}

void directory_remove(struct node *directory, struct entry *entry) {
  unlist(directory, entry);
  node_note_change(directory);
}

struct node *link_new(struct text target, unsigned volume) {
  struct node *link = node_new(S_IFLNK, 0777, volume);
  link->bytes = keep_text(target);
  link->stored = target.bound;
  return link;
}
