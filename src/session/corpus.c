#include "session/corpus.h"

#include "base/system/clock.h"
#include "base/system/file.h"
#include "base/text.h"
#include "kernel/tables.h"
#include "kernel/unnamed_inputs.h"
#include "store/reader.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>

#define SYNC_NAME "tine"

enum { MOST_SEED_BYTES = 4 << 20, MOST_DEPTH = 8 };
static const double IMPORT_PERIOD = 1;

static void *keep(struct corpus *corpus, const void *bytes, size_t count) {
  void *copy = memcpy(xmalloc(count + 1), bytes, count);
  VECTOR_PUSH(corpus->blocks, copy);
  return copy;
}

static struct seed *new_seed(struct corpus *corpus, enum seed_kind kind, const char *path) {
  struct seed *seed = xcalloc(1, sizeof *seed);
  *seed = (struct seed){.kind = kind, .path = names_intern(&corpus->names, path)};
  VECTOR_PUSH(*corpus->seeds, seed);
  return seed;
}

static void add_value(struct corpus *corpus, struct seed *seed, const char *name,
                      struct bytes bytes) {
  VECTOR_PUSH(seed->inputs.values,
              (struct given_input){keep(corpus, bytes.at, bytes.count), bytes.count,
                                   names_intern(&corpus->names, name)});
  if (corpus->raw_input && strcmp(name, corpus->raw_input) == 0)
    corpus->longest = max_u64(corpus->longest, bytes.count);
}

static void add_raw(struct corpus *corpus, const char *path, struct bytes bytes) {
  struct seed *seed = new_seed(corpus, corpus->raw_input ? SEED_NAMED : SEED_STREAM, path);
  uint32_t size = (uint32_t)bytes.count;
  if (corpus->is_fuzz_target)
    add_value(corpus, seed, FUZZ_SIZE, (struct bytes){(const uint8_t *)&size, sizeof size});
  add_value(corpus, seed, corpus->raw_input ? corpus->raw_input : "", bytes);
  corpus->has_raw_seed = true;
}

static bool add_ktest(struct corpus *corpus, const char *path, struct error *error) {
  struct ktest test;
  bool read = ktest_read(path, &test, error);
  struct seed *seed = read ? new_seed(corpus, SEED_NAMED, path) : NULL;
  for (size_t i = 0; read && i < test.inputs.count; i++)
    add_value(corpus, seed, test.inputs.at[i].name, test.inputs.at[i].bytes);
  ktest_free(&test);
  return read;
}

// KLEE's ktest-gen names its tests file.bout.
static bool starts_as_ktest(const byte_vector *contents) {
  static const char start[] = "KTEST\0\0"; // with its NUL, most of the version too
  return contents->count > sizeof start && memcmp(contents->at, start, sizeof start) == 0;
}

static bool add_file(struct corpus *corpus, const char *path, struct error *error) {
  byte_vector contents = {0};
  bool read = file_read(path, &contents, error);
  if (read && (file_has_suffix(path, ".ktest") || starts_as_ktest(&contents)))
    read = add_ktest(corpus, path, error);
  else if (contents.count >= MOST_SEED_BYTES)
    read = fail(error, "the seed %s is too large; a path's input is under 4 MB", path);
  else if (read && !(corpus->max_length && contents.count > corpus->max_length))
    add_raw(corpus, path, (struct bytes){contents.at, contents.count});
  VECTOR_FREE(contents);
  return read;
}

// The paths of what a folder holds, in order, without hidden names. They belong to the corpus.
static string_vector list_folder(struct corpus *corpus, const char *folder) {
  string_vector paths = {0};
  struct dirent **entries = NULL;
  int count = scandir(folder, &entries, NULL, versionsort);
  for (int i = 0; i < count; i++) {
    if (entries[i]->d_name[0] != '.')
      VECTOR_PUSH(paths, names_adopt(&corpus->names, file_join(folder, entries[i]->d_name)));
    free(entries[i]);
  }
  free((void *)entries);
  return paths;
}

// A folder with tests in it also has files about them, which are no inputs.
// NOLINTNEXTLINE(misc-no-recursion): its depth is limited
static bool add_folder(struct corpus *corpus, const char *folder, unsigned depth,
                       struct error *error) {
  string_vector paths = list_folder(corpus, folder);
  bool only_tests = is_run_folder(folder), added = true;
  VECTOR_EACH (path, paths)
    only_tests |= file_has_suffix(*path, ".ktest");
  for (size_t i = 0; added && i < paths.count; i++) {
    const char *path = paths.at[i];
    if (!file_is_folder(path))
      added = !file_is_regular(path) || (only_tests && !file_has_suffix(path, ".ktest")) ||
              add_file(corpus, path, error);
    else if (depth < MOST_DEPTH && (!only_tests || strcmp(file_base_name(path), "tests") == 0))
      added = add_folder(corpus, path, depth + 1, error);
  }
  VECTOR_FREE(paths);
  return added;
}

static bool add_path(struct corpus *corpus, const char *path, uint64_t random,
                     struct error *error) {
  size_t before = corpus->seeds->count;
  if (file_is_folder(path))
    return add_folder(corpus, path, 0, error) &&
           (corpus->seeds->count > before || fail(error, "the folder %s holds no seed", path));
  if (file_exists(path) || strcmp(path, "random") != 0)
    return add_file(corpus, path, error);
  new_seed(corpus, SEED_RANDOM, path)->random = random + before;
  return true;
}

static const char *raw_input_of(string_vector arguments) {
  const char *name = NULL;
  VECTOR_EACH (word, arguments) {
    const char *option = *word + strspn(*word, "-");
    if (option != *word && strcmp(option, "sym-stdin") == 0)
      return "stdin";
    name = option != *word && strcmp(option, "sym-files") == 0 ? "A_data" : name;
  }
  return name;
}

static const char *own_queue(struct corpus *corpus) {
  return names_adopt(&corpus->names, file_join(corpus->sync_folder, SYNC_NAME "/queue"));
}

bool corpus_open(struct corpus *corpus, const struct settings *settings, bool is_fuzz_target,
                 seed_vector *seeds, struct error *error) {
  *corpus = (struct corpus){.seeds = seeds,
                            .raw_input = is_fuzz_target ? FUZZ_DATA
                                                        : raw_input_of(settings->program_arguments),
                            .is_fuzz_target = is_fuzz_target,
                            .sync_folder = settings->afl_sync};
  VECTOR_EACH (path, settings->seeds)
    if (!add_path(corpus, *path, settings->explore.random_seed, error))
      return false;
  if (corpus->sync_folder) {
    if (!file_make_folder(own_queue(corpus), error))
      return false;
    // A fuzzer remembers the last number that it read, so the numbers go on from an earlier run's.
    string_vector earlier = list_folder(corpus, own_queue(corpus));
    corpus->exported = (uint32_t)earlier.count;
    VECTOR_FREE(earlier);
    corpus_import(corpus);
  }
  bool is_concolic = corpus->sync_folder || settings->explore.searchers & CONCOLIC_SEARCHERS;
  if (is_concolic && !seeds->count && !settings->follow)
    new_seed(corpus, SEED_RANDOM, "random")->random = settings->explore.random_seed;
  return true;
}

// A file that goes before it is read is no loss.
static void import_queue(struct corpus *corpus, const char *fuzzer) {
  string_vector paths =
      list_folder(corpus, names_adopt(&corpus->names, file_join(fuzzer, "queue")));
  VECTOR_EACH (path, paths) {
    const char *name = file_base_name(*path);
    struct error ignored;
    if (text_starts_with(name, "id") && !strstr(name, ",sync:" SYNC_NAME ",") &&
        !(*map_slot(&corpus->imported, (uintptr_t)*path))++ && file_is_regular(*path))
      add_file(corpus, *path, &ignored);
  }
  VECTOR_FREE(paths);
}

void corpus_import(struct corpus *corpus) {
  if (!corpus->sync_folder || clock_seconds() < corpus->import_due)
    return;
  string_vector fuzzers = list_folder(corpus, corpus->sync_folder);
  VECTOR_EACH (fuzzer, fuzzers)
    if (strcmp(file_base_name(*fuzzer), SYNC_NAME) != 0)
      import_queue(corpus, *fuzzer);
  VECTOR_FREE(fuzzers);
  corpus->import_due = clock_seconds() + IMPORT_PERIOD;
}

// Frees the path.
static bool write_raw(char *path, const byte_vector *raw, struct error *error) {
  bool written = file_write(path, raw->at, raw->count, error);
  free(path);
  return written;
}

// A fuzzer must not see the file before it is whole, so it is written outside the queue.
static bool export_raw(struct corpus *corpus, const byte_vector *raw, struct error *error) {
  char *draft = file_join(corpus->sync_folder, SYNC_NAME "/.next");
  char *path = xformat("%s/id:%06u", own_queue(corpus), corpus->exported++);
  bool written =
      file_write(draft, raw->at, raw->count, error) &&
      (rename(draft, path) == 0 || fail(error, "cannot write %s: %s", path, strerror(errno)));
  free(draft);
  free(path);
  return written;
}

static bool is_raw(const struct corpus *corpus, const char *name) {
  if (corpus->raw_input)
    return strcmp(name, corpus->raw_input) == 0;
  return !text_starts_with(name, UNNAMED_PREFIX) || strcmp(name, UNNAMED_STDIN) == 0;
}

// The inputs of a fuzz target's earlier calls get files of their own, numbered from 1.
bool corpus_add_test(struct corpus *corpus, uint32_t number, const struct test_record *test,
                     struct error *error) {
  if (!corpus->run_folder)
    return true;
  char *folder =
      file_join(corpus->run_folder, test->outcome == OUTCOME_FINDING ? "crashes" : "corpus");
  bool written = file_make_folder(folder, error);
  byte_vector raw = {0};
  unsigned calls = 0;
  for (size_t i = 0; i < test->input_count; i++) {
    const struct input_record *input = &test->inputs[i];
    if (corpus->is_fuzz_target && strcmp(input->name, FUZZ_SIZE) == 0 && calls++) {
      written = written &&
                write_raw(xformat("%s/test%06u.call%u", folder, number, calls - 1), &raw, error);
      raw.count = 0;
    }
    if (is_raw(corpus, input->name))
      text_append(&raw, input->bytes.at, input->bytes.count);
  }
  written = written && write_raw(xformat("%s/test%06u", folder, number), &raw, error) &&
            (!corpus->sync_folder || !raw.count || export_raw(corpus, &raw, error));
  free(folder);
  VECTOR_FREE(raw);
  return written;
}

void corpus_free(struct corpus *corpus) {
  for (size_t i = 0; corpus->seeds && i < corpus->seeds->count; i++) {
    VECTOR_FREE(corpus->seeds->at[i]->inputs.values);
    free(corpus->seeds->at[i]);
  }
  if (corpus->seeds)
    VECTOR_FREE(*corpus->seeds);
  VECTOR_EACH (block, corpus->blocks)
    free(*block);
  VECTOR_FREE(corpus->blocks);
  map_free(&corpus->imported);
  names_free(&corpus->names);
}
