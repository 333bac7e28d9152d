// Follows the dynamic linker's search for libraries.
#include "frontends/elf/libraries.h"

#include "base/system/file.h"
#include "base/text.h"

#include <elf.h>
#include <string.h>

// `origin` is the path of the file that needs the library.
static char *find_in_folder(const char *folder, const char *name, const char *origin) {
  size_t skipped = text_starts_with(folder, "$ORIGIN")     ? strlen("$ORIGIN")
                   : text_starts_with(folder, "${ORIGIN}") ? strlen("${ORIGIN}")
                                                           : 0;
  int origin_length = skipped ? (int)(file_base_name(origin) - origin) : 0;
  char *expanded = xformat("%.*s%s", origin_length, origin, folder + skipped);
  char *path = file_join(expanded, name), *real = realpath(path, NULL);
  free(expanded);
  free(path);
  return real;
}

static char *find(const string_vector *search_paths, const char *name, const char *origin,
                  struct folder_move moved) {
  if (strchr(name, '/')) {
    char *path = relocate_path(moved, name), *real = realpath(path, NULL);
    free(path);
    return real;
  }
  char *found = NULL;
  VECTOR_EACH (search_path, *search_paths) {
    char *copy = relocate_words(moved, *search_path);
    for (char *rest = copy; rest && !found;)
      found = find_in_folder(strsep(&rest, ":"), name, origin);
    free(copy);
  }
  return found;
}

char *library_find(const char *path, struct span file, const char *name, struct folder_move moved) {
  string_vector search_paths = {0};
  elf_find_dynamic_strings(file, DT_RPATH, &search_paths);
  const char *from_environment = getenv("LD_LIBRARY_PATH");
  if (from_environment && *from_environment)
    VECTOR_PUSH(search_paths, from_environment);
  elf_find_dynamic_strings(file, DT_RUNPATH, &search_paths);
  char *origin = realpath(path, NULL);
  char *found = find(&search_paths, name, origin ? origin : path, moved);
  free(origin);
  VECTOR_FREE(search_paths);
  return found;
}

char *library_find_in_system(const char *name) {
  const char *folders = "/usr/local/lib:/lib/x86_64-linux-gnu:/usr/lib/x86_64-linux-gnu:/lib64:"
                        "/usr/lib64:/lib:/usr/lib";
  return find(&(string_vector){&folders, 1, 1}, name, "", (struct folder_move){0});
}

bool library_replays_tests(const char *name) {
  return text_starts_with(name, "libkleeRuntest") || text_starts_with(name, "libtine-replay.so");
}
