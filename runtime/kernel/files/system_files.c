// The files outside /tmp: devices, the lists of users and hosts, and a shell that is only a name.
#include "kernel/files/paths.h"
#include <string.h>

enum { MEMORY_DEVICES = 1 << 8, TERMINAL_DEVICES = 5 << 8 };
enum device {
  DEVICE_NULL = MEMORY_DEVICES + 3,
  DEVICE_ZERO = MEMORY_DEVICES + 5,
  DEVICE_FULL = MEMORY_DEVICES + 7,
  DEVICE_RANDOM = MEMORY_DEVICES + 8,
  DEVICE_URANDOM = MEMORY_DEVICES + 9,
  DEVICE_TTY = TERMINAL_DEVICES,
};

static long read_device(struct file *file, const struct iovec *parts, int count) {
  unsigned device = file->node->device;
  size_t total = 0;
  for (int i = 0; i < count && device != DEVICE_NULL; i++) {
    if (is_random_device(file->node))
      fill_randomly(file->detail, parts[i].iov_base, parts[i].iov_len);
    else
      __tine_fill(parts[i].iov_base, 0, parts[i].iov_len);
    total += parts[i].iov_len;
  }
  return (long)total;
}

static long write_device(struct file *file, const struct iovec *parts, int count) {
  size_t total = 0;
  for (int i = 0; i < count; i++)
    total += parts[i].iov_len;
  return file->node->device == DEVICE_FULL ? -ENOSPC : (long)total;
}

static long open_device(struct file *file) {
  static const struct file_operations operations = {.read = read_device, .write = write_device};
  file->operations = &operations;
  if (is_random_device(file->node) && can_read(file))
    file->detail = random_source_new();
  return file->node->device == DEVICE_TTY ? -ENXIO : 0;
}

static struct text text_of(const char *string) { return (struct text){string, strlen(string)}; }

static struct node *add(struct node *directory, const char *name, unsigned type,
                        unsigned permissions) {
  struct node *node = node_new(type, permissions, directory->volume);
  node->owner = ROOT_USER;
  directory_add(directory, text_of(name), node);
  return node;
}

static struct node *add_directory(struct node *parent, const char *name,
                                  void (*load)(struct node *)) {
  struct node *directory = add(parent, name, S_IFDIR, 0755);
  directory->is_partial = true;
  directory->load = load;
  return directory;
}

static void add_device(struct node *directory, const char *name, enum device device) {
  struct node *node = add(directory, name, S_IFCHR, 0666);
  node->volume = VOLUME_DEVICES;
  node->device = device;
  node->open = open_device;
}

static void add_link(struct node *directory, const char *name, const char *target) {
  directory_add(directory, text_of(name), link_new(text_of(target), directory->volume));
}

static void add_devices(struct node *directory) {
  directory->load = NULL;
  add(directory, "shm", S_IFDIR, 01777);
  add_link(directory, "stderr", "/proc/self/fd/2");
  add_link(directory, "stdout", "/proc/self/fd/1");
  add_link(directory, "stdin", "/proc/self/fd/0");
  add_device(directory, "tty", DEVICE_TTY);
  add_device(directory, "urandom", DEVICE_URANDOM);
  add_device(directory, "random", DEVICE_RANDOM);
  add_device(directory, "full", DEVICE_FULL);
  add_device(directory, "zero", DEVICE_ZERO);
  add_device(directory, "null", DEVICE_NULL);
}

// These are listed afresh at each look.
static void list_descriptors(struct node *directory) {
  directory->entries = NULL;
  for (int descriptor = 0; descriptor < process.descriptors_used; descriptor++) {
    if (!process.descriptors[descriptor])
      continue;
    char digits[8] = "", *name = digits + sizeof digits - 1;
    for (int left = descriptor; left || !*name; left /= 10)
      *--name = (char)('0' + left % 10);
    add(directory, name, S_IFLNK, 0777)->source = descriptor;
  }
}

static void add_process_files(struct node *directory) {
  directory->load = NULL;
  add_directory(add_directory(directory, "self", NULL), "fd", list_descriptors);
}

static struct node *add_text(struct node *directory, const char *name, const char *text) {
  struct node *node = add(directory, name, S_IFREG, 0644);
  node->bytes = (char *)text;
  node->stored = strlen(text);
  node->size = (int64_t)node->stored;
  return node;
}

static void note_settings(struct node *node) {
  node->load = NULL;
  __tine_note_fixed("files");
  __tine_unpredictable("it reads a file of the system, where a real system has more");
}

static void add_setting(struct node *directory, const char *name, const char *text) {
  add_text(directory, name, text)->load = note_settings;
}

static void add_settings(struct node *directory) {
  directory->load = NULL;
  add_setting(directory, "group", "root:x:0:\nnogroup:x:65534:\n");
  add_setting(directory, "hosts", "127.0.0.1 localhost\n");
  add_setting(directory, "passwd",
              "root:x:0:0:root:/root:/bin/bash\n"
              "nobody:x:65534:65534:nobody:/nonexistent:/usr/sbin/nologin\n");
}

static void add_programs(struct node *directory) {
  directory->load = NULL;
  struct node *shell = add_text(add_directory(directory, "bin", NULL), "sh", "\177ELF");
  shell->permissions = 0755;
  shell->load = note_settings;
}

void add_system_files(struct node *root) {
  root->load = NULL;
  add_directory(root, "proc", add_process_files);
  add_link(root, "bin", "usr/bin");
  add_directory(root, "usr", add_programs);
  add_directory(root, "etc", add_settings);
  struct node *devices = add_directory(root, "dev", add_devices);
  devices->volume = VOLUME_DEVICE_FOLDER;
  devices->permissions = 01777;
}
