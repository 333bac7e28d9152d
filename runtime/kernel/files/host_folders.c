// The folders that --host-folder shows. A file is copied from the engine when it is first needed,
// and from then on it is the path's own.
#include "kernel/files/paths.h"
#include <string.h>

static int64_t measure(uint32_t file) {
  int64_t size = __tine_host_read(file, NULL, 0);
  if (size < 0)
    __tine_unsupported("a host file that cannot be read, or has over 64 MB");
  return size;
}

static void load_contents(struct node *node) {
  node->load = NULL;
  node->size = measure(node->source);
  node_reserve(node, node->size);
  node->stored = (size_t)node->size;
  __tine_host_read(node->source, node->bytes, node->stored);
}

static void for_each_entry(uint32_t folder, struct node *directory,
                           void (*visit)(struct node *, const struct host_entry *)) {
  size_t size = (size_t)measure(folder);
  char *entries = kernel_allocate(size);
  __tine_host_read(folder, entries, size);
  for (size_t at = 0; at < size; at += ((const struct host_entry *)(entries + at))->length)
    visit(directory, (const struct host_entry *)(entries + at));
  __tine_unmap(entries);
}

static void load_entries(struct node *directory);

static void describe(struct node *node, const struct host_entry *entry) {
  node->owner = USER;
  node->permissions = entry->mode & 07777;
  node->source = entry->file;
  node->accessed = node->modified = (struct moment){entry->modified, 0};
  if (S_ISLNK(entry->mode)) {
    node->stored = (size_t)measure(entry->file);
    node->bytes = kernel_allocate(node->stored + 1);
    __tine_host_read(entry->file, node->bytes, node->stored);
  } else if (S_ISDIR(entry->mode)) {
    node->load = load_entries;
  } else {
    node->size = entry->size;
    node->load = load_contents;
  }
}

static void add_entry(struct node *directory, const struct host_entry *entry) {
  struct node *node = node_new(entry->mode & S_IFMT, 0, directory->volume);
  describe(node, entry);
  directory_add(directory, (struct text){entry->name, strlen(entry->name)}, node);
}

static void add_unless_hidden(struct node *directory, const struct host_entry *entry) {
  if (!directory_find(directory, (struct text){entry->name, strlen(entry->name)}))
    add_entry(directory, entry);
}

static void load_entries(struct node *directory) {
  directory->load = NULL;
  for_each_entry(directory->source, directory, directory->entries ? add_unless_hidden : add_entry);
}

static struct node *enter_or_make(struct node *directory, struct text name) {
  if (!name.bound || same_name(name, LITERAL(".")))
    return directory;
  if (same_name(name, LITERAL("..")))
    return directory->parent;
  struct entry *entry = directory_find(directory, name);
  if (entry && is_directory(entry->node))
    return entry->node;
  if (entry)
    directory_remove(directory, entry);
  struct node *made = node_new(S_IFDIR, 0755, directory->volume);
  made->is_partial = is_read_only(directory);
  made->owner = made->is_partial ? ROOT_USER : USER;
  directory_add(directory, name, made);
  return made;
}

static void show_folder(struct node *directory, const struct host_entry *folder) {
  static unsigned volumes = VOLUME_COUNT;
  const char *path = folder->name;
  if (*path == '/')
    directory = &root_directory;
  for (; *path; path += *path == '/') {
    size_t length = name_length((struct text){path, 0});
    directory = enter_or_make(directory, (struct text){path, length});
    path += length;
  }
  node_load(directory);
  // It hides a system directory, as a mount would, and adds to any other.
  if (is_read_only(directory)) {
    directory->volume = volumes++;
    directory->is_partial = false;
    directory->entries = directory == &root_directory ? directory->entries : NULL;
  }
  describe(directory, folder);
}

void add_host_folders(void) { for_each_entry(0, working_directory, show_folder); }
