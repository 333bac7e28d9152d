#include "store/sources/dependencies.h"

#include "base/system/file.h"
#include "base/text.h"
#include "store/sources/source.h"
#include "store/storage.h"

#include <dirent.h>
#include <inttypes.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Once this much of a folder has been read, its other files are known by their sizes and times.
enum { MOST_HASHED_BYTES = 64 << 20, MOST_NAMED_CHANGES = 3 };

#define X(NAME, name, noun) {name, noun},
static const struct {
  const char *name, *noun;
} roles[] = {DEPENDENCY_ROLES(X)};
#undef X

void dependencies_add_file(dependency_vector *list, struct names *names, enum dependency_role role,
                           const char *path) {
  VECTOR_PUSH(*list,
              (struct dependency){role, names_intern(names, path), .hash = source_hash(path)});
}

struct walk {
  dependency_vector *list;
  struct names *names;
  enum dependency_role role;
  uint64_t hashed_bytes;
};

// Of the permissions only the owner's count, since the others differ between checkouts.
static uint64_t hash_entry(struct walk *walk, const char *path, const struct stat *status) {
  uint64_t contents = 0;
  if (S_ISLNK(status->st_mode)) {
    char target[PATH_MAX];
    ssize_t length = readlink(path, target, sizeof target);
    contents = length > 0 ? source_hash_bytes(target, (size_t)length) : 0;
  } else if (S_ISREG(status->st_mode) && status->st_size) {
    bool fits = (uint64_t)status->st_size <= MOST_HASHED_BYTES - walk->hashed_bytes;
    walk->hashed_bytes += fits ? (uint64_t)status->st_size : 0;
    int64_t stamp[] = {status->st_size, status->st_mtim.tv_sec, status->st_mtim.tv_nsec};
    contents = fits ? source_hash(path) : source_hash_bytes(stamp, sizeof stamp);
  }
  return contents ^ (status->st_mode & (S_IFMT | S_IRWXU));
}

// False if the folder holds runs and nothing else, as one does that --out made.
// NOLINTNEXTLINE(misc-no-recursion): links are not followed, so PATH_MAX limits the depth
static bool add_entries(struct walk *walk, const char *folder) {
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, alphasort);
  size_t before = walk->list->count;
  bool has_runs = false;
  for (int i = 0; i < count; i++) {
    const char *name = entries[i]->d_name;
    char *path = file_join(folder, name);
    struct stat status;
    if (strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && lstat(path, &status) == 0) {
      bool is_folder = S_ISDIR(status.st_mode);
      if (strcmp(name, "tine-last") == 0 ||
          (is_folder && (is_run_folder(path) || !add_entries(walk, path))))
        has_runs = true;
      else if (is_folder || S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
        VECTOR_PUSH(*walk->list,
                    (struct dependency){walk->role, names_intern(walk->names, path),
                                        hash_entry(walk, path, &status), DEPENDENCY_ENTRY});
    }
    free(path);
    free(entries[i]);
  }
  free((void *)entries);
  return !has_runs || walk->list->count > before;
}

void dependencies_add_folder(dependency_vector *list, struct names *names,
                             enum dependency_role role, const char *path) {
  VECTOR_PUSH(*list,
              (struct dependency){role, names_intern(names, path), .form = DEPENDENCY_FOLDER});
  add_entries(&(struct walk){list, names, role, 0}, path);
}

bool dependency_holds(const struct dependency *dependency, struct folder_move moved) {
  if (!file_exists(dependency->path))
    return false;
  if (source_hash(dependency->path) == dependency->hash)
    return true;
  byte_vector text = {0};
  bool holds = false;
  if (moved.from && file_has_suffix(dependency->path, ".json") &&
      file_is_regular(dependency->path) &&
      file_read(dependency->path, &text, &(struct error){""})) {
    char *earlier = relocate_words(folder_move_reversed(moved), (const char *)text.at);
    holds = source_hash_bytes(earlier, strlen(earlier)) == dependency->hash;
    free(earlier);
  }
  VECTOR_FREE(text);
  return holds;
}

struct changes {
  byte_vector text;
  struct map told; // by interned path
  size_t count;
};

static void add_change(struct changes *changes, const struct dependency *file, const char *what) {
  if (!(*map_slot(&changes->told, (uintptr_t)file->path))++ &&
      changes->count++ < MOST_NAMED_CHANGES)
    text_append_format(&changes->text, "%s%s%s %s", changes->text.count ? ", and " : "",
                       roles[file->role].noun, file->path, what);
}

// A folder that was empty may have become the run's own.
static void compare_folders(const struct stored_run *run, enum dependency_role role,
                            struct changes *changes) {
  dependency_vector now = {0};
  struct map hashes = {0}, known = {0};
  VECTOR_EACH (file, run->setup.dependencies)
    if (file->role == role && file->form == DEPENDENCY_FOLDER)
      dependencies_add_folder(&now, &run->storage->names, role, file->path);
  VECTOR_EACH (file, now)
    if (file->form == DEPENDENCY_ENTRY)
      map_put(&hashes, (uintptr_t)file->path, file->hash);
  VECTOR_EACH (file, run->setup.dependencies) {
    if (file->role != role || file->form != DEPENDENCY_ENTRY)
      continue;
    map_put(&known, (uintptr_t)file->path, true);
    const uint64_t *hash = map_find(&hashes, (uintptr_t)file->path);
    if (hash ? *hash != file->hash
             : !file_is_folder(file->path) || (file->hash & ~(uint64_t)S_IRWXU) != S_IFDIR)
      add_change(changes, file, hash ? "has changed" : "is gone");
  }
  VECTOR_EACH (file, now)
    if (file->form == DEPENDENCY_ENTRY && !map_find(&known, (uintptr_t)file->path))
      add_change(changes, file, "is new");
  map_free(&hashes);
  map_free(&known);
  VECTOR_FREE(now);
}

char *stored_run_change(const struct stored_run *run, enum dependency_role role) {
  struct changes changes = {0};
  VECTOR_EACH (file, run->storage->files)
    if (file->role == role && !dependency_holds(file, run->setup.moved))
      add_change(&changes, file, file_exists(file->path) ? "has changed" : "is gone");
  compare_folders(run, role, &changes);
  if (changes.count > MOST_NAMED_CHANGES)
    text_append_format(&changes.text, " (with %zu more)", changes.count - MOST_NAMED_CHANGES);
  map_free(&changes.told);
  return changes.count ? text_take(&changes.text) : NULL;
}

static const char form_letters[] = {
    [DEPENDENCY_FILE] = 'f', [DEPENDENCY_FOLDER] = 'd', [DEPENDENCY_ENTRY] = 'e'};

static void add_row(struct database *database, const char *name, const char *value) {
  struct row row = row_new(database, TABLE_SETUP);
  row_put_text(&row, name);
  row_put_text(&row, value);
  row_insert(&row);
}

void dependencies_write(struct database *database, const dependency_vector *list) {
  VECTOR_EACH (file, *list) {
    char *text = xformat("%s %c %016" PRIx64 " %s", roles[file->role].name,
                         form_letters[file->form], file->hash, file->path);
    add_row(database, "dependency", text);
    free(text);
  }
}

void dependencies_write_resumed(struct database *database, const struct stored_run *run,
                                const struct run_setup *setup) {
  struct folder_move moved = run->setup.moved;
  bool is_known = !moved.from;
  VECTOR_EACH (move, run->storage->earlier_moves)
    is_known |= move->from == moved.from && move->to == moved.to;
  if (!is_known) {
    add_row(database, "moved_from", moved.from);
    add_row(database, "moved_to", moved.to);
  }
  if (!run->setup.dependencies.count)
    dependencies_write(database, &setup->dependencies);
}

bool dependency_parse(const char *text, struct dependency *dependency) {
  for (enum dependency_role role = 0; role < COUNT_OF(roles); role++) {
    size_t length = strlen(roles[role].name);
    if (!text_starts_with(text, roles[role].name) || strnlen(text, length + 3) < length + 3)
      continue;
    char *end;
    const char *letter = memchr(form_letters, text[length + 1], sizeof form_letters);
    uint64_t hash = strtoull(text + length + 2, &end, 16);
    *dependency = (struct dependency){role, end + 1, hash,
                                      letter ? (enum dependency_form)(letter - form_letters)
                                             : DEPENDENCY_FILE};
    return letter && *end == ' ';
  }
  return false;
}

bool setup_file_has_changed(const struct run_setup *setup, const char *path) {
  VECTOR_EACH (file, setup->dependencies)
    if (file->form == DEPENDENCY_FILE && file_is_same(file->path, path))
      return !dependency_holds(file, setup->moved);
  return false;
}
