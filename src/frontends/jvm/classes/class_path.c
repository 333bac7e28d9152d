#include "frontends/jvm/classes/class_path.h"

#include "base/system/file.h"
#include "base/text.h"
#include "frontends/jvm/classes/zip.h"
#include "frontends/objects/types.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <zlib.h>

#define SUFFIX ".class"
#define MODULE_FOLDER "classes/"

// A method, a field or a string takes at least so many bytes of a class file.
enum { BYTES_PER_NUMBER = 12, SPARE_NUMBERS = 32, DEEPEST_PACKAGE = 32 };

uint32_t class_path_limit(const struct class_path *path) {
  return path->entries.count ? VECTOR_LAST(path->entries).first + VECTOR_LAST(path->entries).count
                             : FIRST_CLASS_NUMBER;
}

static void add_entry(void *context, const struct zipped_file *found) {
  struct class_path *path = context;
  const char *file = found->name;
  if (VECTOR_LAST(path->roots).origin == FROM_JDK && text_starts_with(file, MODULE_FOLDER))
    file += strlen(MODULE_FOLDER);
  if (!file_has_suffix(file, SUFFIX) || strchr(file, '-') || class_path_limit(path) > ONE_DIMENSION)
    return;
  const char *name = names_intern_span(path->names, file, strlen(file) - strlen(SUFFIX));
  uint64_t *number = map_slot(&path->by_name, (uintptr_t)name + path->is_in_old);
  if (*number)
    return;
  VECTOR_PUSH(path->entries, (struct class_entry){
                                 .name = name,
                                 .root = (uint32_t)path->roots.count - 1,
                                 .first = class_path_limit(path),
                                 .count = (uint32_t)min_u64(
                                     found->size / BYTES_PER_NUMBER + SPARE_NUMBERS, ONE_DIMENSION),
                                 .checksum = found->checksum,
                                 .place = {found->place[0], found->place[1]}});
  *number = path->entries.count;
}

static int compare_files(const struct dirent **a, const struct dirent **b) {
  return strcmp((*a)->d_name, (*b)->d_name);
}

// Only a folder whose name could be a package's is looked into.
static bool add_folder(struct class_path *path, const char *package, unsigned depth) {
  char *folder = file_join(VECTOR_LAST(path->roots).path, package);
  struct dirent **files;
  int count = scandir(folder, &files, NULL, compare_files);
  for (int i = 0; i < count; i++) {
    char *name = file_join(package, files[i]->d_name), *file = file_join(folder, files[i]->d_name);
    byte_vector bytes = {0};
    if (file_has_suffix(name, SUFFIX) && file_is_regular(file) &&
        file_read(file, &bytes, &(struct error){""}))
      add_entry(path, &(struct zipped_file){
                          name, bytes.count, (uint32_t)crc32_z(0, bytes.at, bytes.count), {0}});
    else if (!strpbrk(files[i]->d_name, ".- ") && depth < DEEPEST_PACKAGE && file_is_folder(file))
      add_folder(path, name, depth + 1);
    VECTOR_FREE(bytes);
    free(name);
    free(file);
    free(files[i]);
  }
  if (count >= 0)
    free((void *)files);
  free(folder);
  return count >= 0;
}

bool class_path_add(struct class_path *path, const char *root, enum class_origin origin,
                    struct error *error) {
  VECTOR_PUSH(path->roots,
              (struct class_root){names_intern(path->names, root), origin, NULL, path->is_in_old});
  if (file_is_folder(root)) {
    if (!add_folder(path, "", 0))
      return fail(error, "cannot read %s: %s", root, strerror(errno));
  } else {
    struct zip *archive = VECTOR_LAST(path->roots).archive = zip_open(root, error);
    if (!archive || !zip_list(archive, add_entry, path, error))
      return false;
  }
  return class_path_limit(path) < ONE_DIMENSION ||
         fail(error, "with %s, the classes take more than 1.5 GB", root);
}

void class_path_free(struct class_path *path) {
  VECTOR_EACH (root, path->roots)
    zip_close(root->archive);
  VECTOR_FREE(path->roots);
  VECTOR_FREE(path->entries);
  map_free(&path->by_name);
}

struct class_entry *class_path_named(const struct class_path *path, const char *name) {
  uint64_t number = path->is_in_old ? map_get(&path->by_name, (uintptr_t)name + 1) : 0;
  number = number ? number : map_get(&path->by_name, (uintptr_t)name);
  return number ? &path->entries.at[number - 1] : NULL;
}

struct class_entry *class_path_numbered(const struct class_path *path, uint32_t number) {
  for (size_t low = 0, high = path->entries.count; low < high;) {
    struct class_entry *middle = &path->entries.at[(low + high) / 2];
    if (number < middle->first)
      high = (low + high) / 2;
    else if (number - middle->first >= middle->count)
      low = (low + high) / 2 + 1;
    else
      return middle;
  }
  return NULL;
}

bool class_path_read_resource(const struct class_path *path, const char *name, byte_vector *bytes) {
  bool is_read = false;
  VECTOR_EACH (root, path->roots) {
    if (is_read || root->origin != FROM_USER || (root->is_old && !path->is_in_old) ||
        *name == '/' || strstr(name, ".."))
      continue;
    char *file = file_join(root->path, name);
    is_read = root->archive
                  ? zip_read_named(root->archive, name, bytes, &(struct error){""}) && bytes->at
                  : file_is_regular(file) && file_read(file, bytes, &(struct error){""});
    free(file);
  }
  return is_read;
}

char *class_path_describe(const struct class_path *path, const struct class_entry *entry) {
  return xformat("%s" SUFFIX " in %s", entry->name, path->roots.at[entry->root].path);
}

bool class_path_read(const struct class_path *path, const struct class_entry *entry,
                     byte_vector *bytes, struct error *error) {
  const struct class_root *root = &path->roots.at[entry->root];
  if (root->archive)
    return zip_read(root->archive, entry->place, bytes, error);
  char *file = xformat("%s/%s" SUFFIX, root->path, entry->name);
  bool is_read = file_read(file, bytes, error);
  free(file);
  return is_read;
}
