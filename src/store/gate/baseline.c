// Matches findings across runs.
#include "store/gate/baseline.h"

#include "base/system/file.h"
#include "base/text.h"
#include "store/details.h"
#include "store/sources/source.h"

#include <string.h>

// A file's absolute path, and its paths from the run's directory and from its inputs' folder.
enum { FILE_SPELLINGS = 3 };

// In place of a cause's digest. An entry with no cause stands for every cause on its line.
enum { NO_CAUSE = 0, ANY_CAUSE = 2 };

enum { FIRST_REVISION_WITH_CAUSES = 2 };

// Digests of what a finding is matched by.
struct finding_keys {
  uint64_t lines[FILE_SPELLINGS]; // its fingerprint, with each spelling of its file
  uint64_t cause;
  uint64_t site; // tells it from the others of its program, wherever that lies
};

char *baseline_fingerprint(const struct finding_record *finding, const char *source) {
  byte_vector text = {0};
  text_append_format(&text, "%s\n%s\n%s\n", finding_kind_name(finding->kind),
                     file_base_name(finding->place.file), finding->place.function);
  source_append_squeezed(&text, source);
  return text_take(&text);
}

// Without "." and "..". The file may be gone, so the file system is not asked.
static const char *plain_path(struct names *names, const char *folder, const char *file) {
  char *joined = file_join(folder, file), *rest = joined;
  byte_vector path = {0};
  for (const char *part; (part = strsep(&rest, "/"));) {
    if (strcmp(part, "..") == 0)
      while (path.count && VECTOR_POP(path) != '/') {
      }
    else if (*part && strcmp(part, ".") != 0)
      text_append_format(&path, "/%s", part);
  }
  const char *plain = names_intern_span(names, path.count ? (char *)path.at : "", path.count);
  VECTOR_FREE(path);
  free(joined);
  return plain;
}

// The length of the folders that both paths start with.
static size_t shared_folders(const char *first, const char *second) {
  size_t shared = 0;
  for (size_t i = 0; first[i] && first[i] == second[i]; i++)
    shared = first[i] == '/' ? i + 1 : shared;
  return shared;
}

static const char *path_of(struct names *names, const struct run_setup *setup,
                           const struct place *place) {
  const char *folder = plain_path(names, setup->directory, place->directory);
  return plain_path(names, *folder ? folder : "/", place->file);
}

const char *baseline_file(struct baseline *baseline, const struct place *place) {
  const struct run_setup *setup = &baseline->run->setup;
  const char *path = path_of(&baseline->names, setup, place);
  const char *folder = plain_path(&baseline->names, setup->directory, ".");
  bool is_below = text_starts_with(path, folder) && path[strlen(folder)] == '/';
  return !*place->file ? "" : is_below ? path + strlen(folder) + 1 : path;
}

static struct finding_keys keys_of(struct names *names, const struct run_setup *setup,
                                   const struct finding_record *finding, const char *source) {
  const char *path = path_of(names, setup, &finding->place);
  size_t from_run = shared_folders(path, plain_path(names, setup->directory, "file"));
  size_t from_inputs = setup->inputs.count ? SIZE_MAX : from_run;
  VECTOR_EACH (input, setup->inputs)
    from_inputs = min_u64(from_inputs, shared_folders(path, plain_path(names, "/", *input)));
  if (!*finding->place.file) // nothing says which file it is in
    path = "", from_run = from_inputs = 0;
  char *fingerprint = baseline_fingerprint(finding, source);
  const char *spellings[FILE_SPELLINGS] = {path, path + from_run, path + from_inputs};
  struct finding_keys keys = {
      .cause = finding->cause.key ? digest_add_text(0, finding->cause.fingerprint) | 1 : NO_CAUSE};
  for (size_t i = 0; i < FILE_SPELLINGS; i++)
    keys.lines[i] = digest_add_text(digest_add_text(i, fingerprint), spellings[i]);
  keys.site = digest_add_text(digest_add(finding->cause.key, finding->place.line), fingerprint) | 1;
  free(fingerprint);
  return keys;
}

static uint64_t key_with(uint64_t line, uint64_t detail) { return digest_add(line, detail) | 1; }

static void enqueue(struct baseline *baseline, uint64_t key) {
  uint64_t *number = map_slot(&baseline->queue_numbers, key);
  if (!*number) {
    VECTOR_PUSH(baseline->queues, (struct baseline_queue){.first = 0});
    *number = baseline->queues.count;
  }
  VECTOR_PUSH(baseline->queues.at[*number - 1].entries, (uint32_t)baseline->entries.count);
}

static void add_entry(struct baseline *baseline, const struct run_setup *setup,
                      const struct finding_record *finding, const char *source, bool may_repeat) {
  struct finding_keys keys = keys_of(&baseline->names, setup, finding, source);
  uint64_t identity = key_with(keys.lines[0], keys.cause);
  if ((*map_slot(&baseline->listed, keys.site))++ && !may_repeat)
    return;
  for (size_t i = 0; i < FILE_SPELLINGS; i++) {
    enqueue(baseline, key_with(keys.lines[i], keys.cause));
    enqueue(baseline, key_with(keys.lines[i], ANY_CAUSE));
  }
  VECTOR_PUSH(baseline->entries, (struct baseline_entry){.identity = identity});
}

void baseline_add(struct baseline *baseline, const struct run_setup *setup,
                  const struct finding_record *finding, const char *source) {
  add_entry(baseline, setup, finding, source, false);
}

static uint64_t key_of_function(const char *name) { return digest_add_text(0, name) | 1; }

static bool list_functions(struct baseline *baseline, struct error *error) {
  struct run_details details = {0};
  bool is_read = run_details_read(baseline->run, &details, error);
  VECTOR_EACH (line, details.lines)
    map_put(&baseline->functions, key_of_function(line->function), true);
  // A line names only one function, and may hold more.
  VECTOR_EACH (finding, baseline->run->findings)
    for (size_t i = 0; details.lines.count && i < finding->record.stack_count; i++)
      map_put(&baseline->functions, key_of_function(finding->record.stack[i].place.function), true);
  run_details_free(&details);
  return is_read;
}

// A finding with no cause stands for all that were on its line, and this one cannot have been.
static bool is_from_new_function(const struct baseline *baseline,
                                 const struct cause_record *cause) {
  const char *function = cause->note.place.function;
  return baseline->functions.count && *function &&
         !map_find(&baseline->functions, key_of_function(function));
}

bool baseline_load(struct baseline *baseline, const char *run_folder, struct error *error) {
  baseline->run = stored_run_open(run_folder, error);
  if (!baseline->run)
    return false;
  VECTOR_EACH (finding, baseline->run->findings)
    add_entry(baseline, &baseline->run->setup, &finding->record, finding->source, true);
  if (!unmatched_read(baseline->run, &baseline->undecided, error))
    return false;
  size_t kept = 0;
  VECTOR_EACH (each, baseline->undecided.list)
    if (!each->is_fixed) {
      add_entry(baseline, &baseline->run->setup, &each->finding.record, each->finding.source, true);
      baseline->undecided.list.at[kept++] = *each;
    }
  baseline->undecided.list.count = kept;
  VECTOR_EACH (folded, baseline->run->folded)
    add_entry(baseline, &baseline->run->setup, &folded->finding.record, folded->finding.source,
              true);
  return baseline->run->setup.revision >= FIRST_REVISION_WITH_CAUSES ||
         list_functions(baseline, error);
}

// Claims the first free entry with that cause, by the most exact spelling of its file.
static bool claim_first(struct baseline *baseline, const struct finding_keys *keys,
                        uint64_t cause) {
  for (size_t i = 0; i < FILE_SPELLINGS; i++) {
    uint64_t number = map_get(&baseline->queue_numbers, key_with(keys->lines[i], cause));
    struct baseline_queue *queue = number ? &baseline->queues.at[number - 1] : NULL;
    while (queue && queue->first < queue->entries.count) {
      struct baseline_entry *entry = &baseline->entries.at[queue->entries.at[queue->first++]];
      if (!entry->is_claimed)
        return entry->is_claimed = true;
    }
  }
  return false;
}

bool baseline_claim(struct baseline *baseline, const struct run_setup *setup,
                    const struct finding_record *finding) {
  if (!baseline->entries.count)
    return false;
  char *source = source_cache_line(&baseline->sources, &finding->place);
  struct finding_keys keys = keys_of(&baseline->names, setup, finding, source);
  free(source);
  uint64_t line = key_with(keys.lines[0], finding->place.line);
  if (keys.cause != NO_CAUSE) {
    if (claim_first(baseline, &keys, keys.cause))
      return true;
    if (is_from_new_function(baseline, &finding->cause))
      return false;
    if (map_find(&baseline->whole_lines, line))
      return true;
  }
  if (!claim_first(baseline, &keys, NO_CAUSE))
    return keys.cause == NO_CAUSE && claim_first(baseline, &keys, ANY_CAUSE);
  map_put(&baseline->whole_lines, line, true);
  return true;
}

void baseline_free(struct baseline *baseline) {
  unmatched_free(&baseline->undecided);
  stored_run_free(baseline->run);
  VECTOR_EACH (queue, baseline->queues)
    VECTOR_FREE(queue->entries);
  VECTOR_FREE(baseline->queues);
  VECTOR_FREE(baseline->entries);
  map_free(&baseline->queue_numbers);
  map_free(&baseline->listed);
  map_free(&baseline->functions);
  map_free(&baseline->whole_lines);
  source_cache_free(&baseline->sources);
  names_free(&baseline->names);
}
