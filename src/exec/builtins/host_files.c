#include "exec/builtins/host_files.h"

#include "base/system/file.h"
#include "base/text.h"

#include <dirent.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 64 << 20, ENTRY_ALIGNMENT = 8 };

// As in runtime/engine.h.
struct host_entry {
  int64_t size, modified;
  uint32_t file, mode, length;
  char name[];
};

// Takes `path` over.
static void list_file(struct host_files *files, byte_vector *listing, char *path, const char *name,
                      const struct stat *status) {
  static const char zeros[ENTRY_ALIGNMENT];
  size_t used = offsetof(struct host_entry, name) + strlen(name);
  size_t padding = ENTRY_ALIGNMENT - used % ENTRY_ALIGNMENT;
  struct host_entry entry = {status->st_size, status->st_mtime, (uint32_t)files->files.count,
                             status->st_mode, (uint32_t)(used + padding)};
  text_append(listing, &entry, offsetof(struct host_entry, name));
  text_append(listing, name, strlen(name));
  text_append(listing, zeros, padding);
  VECTOR_PUSH(files->files, (struct host_file){.path = path, .mode = status->st_mode});
}

static void list_folders(struct host_files *files, const host_folder_vector *folders) {
  byte_vector listing = {0};
  bool is_unreadable = false;
  VECTOR_PUSH(files->files, (struct host_file){.was_read = true});
  VECTOR_EACH (folder, *folders) {
    struct stat status;
    if (stat(folder->path, &status) == 0 && S_ISDIR(status.st_mode))
      list_file(files, &listing, xstrdup(folder->path), folder->guest_path, &status);
    else
      is_unreadable = true;
  }
  files->files.at[0].contents = listing;
  files->files.at[0].is_unreadable = is_unreadable;
}

static int is_plain_name(const struct dirent *entry) {
  return strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
}

// Sorted, so that runs repeat. Special files are left out.
static bool read_folder(struct host_files *files, const char *folder, byte_vector *listing) {
  struct dirent **entries;
  int count = scandir(folder, &entries, is_plain_name, alphasort);
  for (int i = 0; i < count; i++) {
    char *path = file_join(folder, entries[i]->d_name);
    struct stat status;
    if (lstat(path, &status) == 0 &&
        (S_ISREG(status.st_mode) || S_ISDIR(status.st_mode) || S_ISLNK(status.st_mode)))
      list_file(files, listing, path, entries[i]->d_name, &status);
    else
      free(path);
    free(entries[i]);
  }
  if (count >= 0)
    free((void *)entries);
  return count >= 0;
}

static bool read_link(const char *path, byte_vector *contents) {
  char target[PATH_MAX];
  ssize_t length = readlink(path, target, sizeof target);
  if (length > 0)
    text_append(contents, target, (size_t)length);
  return length > 0;
}

static bool read_regular(const char *path, byte_vector *contents) {
  int descriptor = open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
  if (descriptor < 0)
    return false;
  ssize_t count = 1;
  while (count > 0 && contents->count <= LARGEST_FILE)
    count = file_read_some(descriptor, contents);
  close(descriptor);
  if (count != 0)
    VECTOR_FREE(*contents);
  return count == 0;
}

const byte_vector *host_files_read(struct host_files *files, const host_folder_vector *folders,
                                   uint32_t number) {
  if (!files->files.count)
    list_folders(files, folders);
  if (number >= files->files.count)
    return NULL;
  struct host_file file = files->files.at[number]; // a copy, since reading a folder adds files
  if (!file.was_read) {
    file.was_read = true;
    file.is_unreadable = !(S_ISDIR(file.mode)   ? read_folder(files, file.path, &file.contents)
                           : S_ISLNK(file.mode) ? read_link(file.path, &file.contents)
                                                : read_regular(file.path, &file.contents));
    files->files.at[number] = file;
  }
  return file.is_unreadable ? NULL : &files->files.at[number].contents;
}

void host_files_free(struct host_files *files) {
  VECTOR_EACH (file, files->files) {
    free(file->path);
    VECTOR_FREE(file->contents);
  }
  VECTOR_FREE(files->files);
}
