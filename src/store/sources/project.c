// Finds the project of a stored run, which may have moved or been checked out elsewhere.
//
// The run's first input is looked for below the working directory, the run folder, and the folders
// above them. Each place where it is found suggests a move, and the stored hashes choose
// among those. The reader then relocates every path as it reads it, so no command sees an old one.
#include "base/system/file.h"
#include "base/text.h"
#include "store/sources/dependencies.h"
#include "store/sources/source_language.h"
#include "store/storage.h"

#include <string.h>

typedef VECTOR(struct folder_move) move_vector;

// Rows that were added after a move name the project as it was then.
const char *relocated(struct run_storage *storage, const char *path) {
  if (!storage->moved.from && !storage->earlier_moves.count)
    return path;
  const struct folder_move *closest = NULL;
  VECTOR_EACH (move, storage->earlier_moves)
    if (path_is_within(path, move->to) && (!closest || strlen(move->to) > strlen(closest->to)))
      closest = move;
  char *first =
      relocate_path(closest ? folder_move_reversed(*closest) : (struct folder_move){0}, path);
  const char *now = names_adopt(&storage->names, relocate_path(storage->moved, first));
  free(first);
  return now;
}

void stored_run_relocate(const struct stored_run *run, struct place *place) {
  if (!run)
    return;
  struct run_storage *storage = run->storage;
  place->file = relocated(storage, names_intern(&storage->names, place->file));
  place->directory = relocated(storage, names_intern(&storage->names, place->directory));
}

// A relative input stays beside the directory of the command, so the two move together.
static void suggest_below(const struct stored_run *run, const char *base, move_vector *found) {
  const struct run_setup *setup = &run->setup;
  struct names *names = &run->storage->names;
  const char *input = setup->inputs.at[0];
  bool is_relative = setup->arguments.count && setup->arguments.at[0][0] != '/';
  for (const char *rest = input; *rest && (rest = strchr(rest + 1, '/'));) {
    size_t length = (size_t)(rest - input);
    if (is_relative && length > strlen(setup->directory))
      break;
    char *path = xformat("%s%s", base, rest);
    if (file_exists(path) && (length != strlen(base) || strncmp(input, base, length) != 0))
      VECTOR_PUSH(*found, (struct folder_move){names_intern_span(names, input, length),
                                               names_intern(names, base)});
    free(path);
  }
}

// The outermost folder comes first, since its move takes the most files along.
static void suggest_around(const struct stored_run *run, const char *folder, move_vector *found) {
  char *real = realpath(folder, NULL);
  for (const char *end = real; end && *end;) {
    end = strchrnul(end + 1, '/');
    char *base = xformat("%.*s", (int)(end - real), real);
    if (base[1])
      suggest_below(run, base, found);
    free(base);
  }
  free(real);
}

struct fit {
  bool has_input;
  size_t misses;
  const char *first_miss;
};

static struct fit try_move(const struct stored_run *run, struct folder_move move) {
  struct run_storage *storage = run->storage;
  storage->moved = move;
  struct fit fit = {.has_input = file_exists(relocated(storage, run->setup.inputs.at[0]))};
  VECTOR_EACH (file, storage->files) {
    struct dependency there = *file;
    there.path = relocated(storage, file->path);
    if (!dependency_holds(&there, move) && !fit.misses++)
      fit.first_miss = there.path;
  }
  VECTOR_EACH (folder, run->setup.dependencies)
    if (folder->form == DEPENDENCY_FOLDER && !file_is_folder(relocated(storage, folder->path)) &&
        !fit.misses++)
      fit.first_miss = relocated(storage, folder->path);
  return fit;
}

// Of those that fit equally well the first wins: where the user is, where the run folder is, and
// then where the project was.
static struct folder_move choose_move(struct stored_run *run) {
  move_vector found = {0};
  if (file_is_same(".", run->setup.directory))
    VECTOR_PUSH(found, (struct folder_move){0});
  suggest_around(run, ".", &found);
  suggest_around(run, run->path, &found);
  for (size_t i = run->storage->earlier_moves.count; i--;)
    VECTOR_PUSH(found, run->storage->earlier_moves.at[i]);
  if (!found.count || found.at[0].from)
    VECTOR_PUSH(found, (struct folder_move){0});
  size_t best = 0;
  struct fit best_fit = {.misses = SIZE_MAX};
  for (size_t i = 0; found.count > 1 && i < found.count && best_fit.misses; i++) {
    struct fit fit = try_move(run, found.at[i]);
    if (!fit.has_input || fit.misses >= best_fit.misses)
      continue;
    run->passed_over = run->passed_over ? run->passed_over : best_fit.first_miss;
    best = i;
    best_fit = fit;
  }
  struct folder_move chosen = found.at[best];
  VECTOR_FREE(found);
  return chosen;
}

// A folder with no guest path was shown where it was, and the program still looks for it there.
static const char *relocate_host_folder(struct run_storage *storage, const char *directory,
                                        const char *option) {
  const char *whole = names_adopt(&storage->names, file_join(directory, option));
  const char *colon = strrchr(option, ':'), *host = relocated(storage, whole);
  if (!colon || file_is_folder(host))
    return names_adopt(&storage->names, xformat("%s:%s", host, whole));
  host = relocated(storage, names_intern_span(&storage->names, option, (size_t)(colon - option)));
  return names_adopt(&storage->names, xformat("%s%s", host, colon));
}

static void relocate_command(struct run_storage *storage, struct run_setup *setup) {
  static const char host_folder[] = "--host-folder=";
  struct names *names = &storage->names;
  VECTOR_EACH (word, setup->command) {
    if (strcmp(*word, "--") == 0)
      break;
    if (text_starts_with(*word, host_folder))
      *word = names_adopt(names, xformat("%s%s", host_folder,
                                         relocate_host_folder(storage, setup->directory,
                                                              *word + strlen(host_folder))));
    else if (!text_starts_with(*word, "--env="))
      *word = names_adopt(names, relocate_words(storage->moved, *word));
  }
  VECTOR_EACH (flag, setup->compiler_flags)
    *flag = names_adopt(names, relocate_words(storage->moved, *flag));
  VECTOR_EACH (folder, setup->host_folders)
    *folder = relocate_host_folder(storage, setup->directory, *folder);
}

// __FILE__ is data to the program, so it must stay what it was. A run that was merged after a move
// has the flag already.
static void keep_file_macro(struct run_storage *storage, struct run_setup *setup) {
  const char *start =
      names_adopt(&storage->names, xformat("-fmacro-prefix-map=%s/=", storage->moved.to));
  VECTOR_EACH (flag, setup->compiler_flags)
    if (text_starts_with(*flag, start))
      return;
  const char *flag = names_adopt(&storage->names, xformat("%s%s/", start, storage->moved.from));
  VECTOR_PUSH(setup->compiler_flags, flag);
  if (!setup->command.count)
    return;
  VECTOR_PUSH(setup->command, NULL);
  memmove((void *)&setup->command.at[1], (const void *)setup->command.at,
          (setup->command.count - 1) * sizeof *setup->command.at);
  setup->command.at[0] = names_adopt(&storage->names, xformat("--cflag=%s", flag));
}

// A run that has no list of its dependencies still has hashes of the files that hold its code.
static void list_files(struct stored_run *run) {
  struct run_storage *storage = run->storage;
  const struct run_setup *setup = &run->setup;
  bool is_compiled = false;
  for (size_t i = 0; i < setup->inputs.count; i++) {
    const char *input = setup->inputs.at[i];
    is_compiled |= source_language_of(input) || file_has_suffix(input, ".json");
    VECTOR_PUSH(storage->files, (struct dependency){DEPENDENCY_PROGRAM, input,
                                                    .hash = storage->input_hashes.at[i]});
  }
  for (size_t i = 0; i < setup->native_libraries.count && i < storage->library_hashes.count; i++)
    VECTOR_PUSH(storage->files,
                (struct dependency){DEPENDENCY_LIBRARY, setup->native_libraries.at[i],
                                    .hash = storage->library_hashes.at[i]});
  VECTOR_EACH (file, setup->dependencies)
    if (file->form == DEPENDENCY_FILE)
      VECTOR_PUSH(storage->files, *file);
  if (setup->dependencies.count || !is_compiled || !database_has(&storage->database, TABLE_SOURCES))
    return;
  for (struct row row = row_select(&storage->database, "SELECT * FROM sources", 0);
       row_next(&row);) {
    const char *file = read_text(&row, &storage->names);
    char *path = file_join(read_text(&row, &storage->names), file);
    uint64_t hash = row_number(&row);
    if (hash && *path == '/' && !path_is_within(path, "/usr/include") &&
        !file_has_suffix(path, "/tine.h") && !file_has_suffix(path, "/klee.h"))
      VECTOR_PUSH(storage->files,
                  (struct dependency){DEPENDENCY_PROGRAM, names_intern(&storage->names, path),
                                      .hash = hash});
    free(path);
  }
}

void project_find(struct stored_run *run) {
  struct run_storage *storage = run->storage;
  struct run_setup *setup = &run->setup;
  list_files(run);
  if (!setup->inputs.count)
    return;
  setup->moved = storage->moved = choose_move(run);
  VECTOR_EACH (file, storage->files)
    file->path = relocated(storage, file->path);
  VECTOR_EACH (file, setup->dependencies)
    file->path = relocated(storage, file->path);
  if (!setup->moved.from)
    return;
  relocate_command(storage, setup);
  if (!setup->frontend || strcmp(setup->frontend, "llvm") == 0)
    keep_file_macro(storage, setup);
  VECTOR_EACH (input, setup->inputs)
    *input = relocated(storage, *input);
  VECTOR_EACH (library, setup->native_libraries)
    *library = relocated(storage, *library);
  setup->directory = relocated(storage, setup->directory);
  if (!file_is_folder(setup->directory)) // the inputs were named by absolute paths
    setup->directory = setup->moved.to;
}
