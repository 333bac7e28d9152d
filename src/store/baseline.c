// Matches findings across runs.
#include "store/baseline.h"

#include "base/file.h"
#include "base/text.h"
#include "store/reader.h"
#include "store/source.h"

#include <string.h>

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

static struct baseline_entry entry_of(struct names *names, const struct run_setup *setup,
                                      const struct finding_record *finding, const char *source) {
  const char *folder = plain_path(names, setup->directory, finding->place.directory);
  const char *path = plain_path(names, *folder ? folder : "/", finding->place.file);
  size_t from_run = shared_folders(path, plain_path(names, setup->directory, "file"));
  size_t from_inputs = setup->inputs.count ? SIZE_MAX : from_run;
  VECTOR_EACH (input, setup->inputs)
    from_inputs = min_u64(from_inputs, shared_folders(path, plain_path(names, "/", *input)));
  if (!*finding->place.file) // nothing says which file it is in
    path = "", from_run = from_inputs = 0;
  return (struct baseline_entry){
      names_adopt(names, baseline_fingerprint(finding, source)),
      {path, names_intern(names, path + from_run), names_intern(names, path + from_inputs)},
      finding->cause.key ? names_intern(names, finding->cause.fingerprint) : NULL,
      .line = finding->place.line};
}

static void add_entry(struct baseline *baseline, const struct stored_run *run,
                      const struct stored_finding *finding) {
  VECTOR_PUSH(baseline->entries,
              entry_of(&baseline->names, &run->setup, &finding->record, finding->source));
}

bool baseline_load(struct baseline *baseline, const char *run_folder, struct error *error) {
  struct stored_run *run = stored_run_open(run_folder, error);
  if (!run)
    return false;
  VECTOR_EACH (finding, run->findings)
    add_entry(baseline, run, finding);
  VECTOR_EACH (folded, run->folded)
    add_entry(baseline, run, &folded->finding);
  stored_run_free(run);
  return true;
}

// How well the entries match, or 0.
static unsigned likeness(const struct baseline_entry *old, const struct baseline_entry *new) {
  unsigned paths = 0;
  for (size_t i = 0; i < FILE_SPELLINGS; i++)
    paths += old->paths[i] == new->paths[i];
  if (!paths || old->fingerprint != new->fingerprint)
    return 0;
  if (old->is_claimed)
    return !old->cause && new->cause && old->line == new->line ? paths + FILE_SPELLINGS : 0;
  if (old->cause == new->cause)
    return paths + 2 * FILE_SPELLINGS;
  return old->cause && new->cause ? 0 : paths;
}

bool baseline_claim(struct baseline *baseline, const struct run_setup *setup,
                    const struct finding_record *finding) {
  if (!baseline->entries.count)
    return false;
  char *source = source_line(&finding->place);
  struct baseline_entry new = entry_of(&baseline->names, setup, finding, source), *best = NULL;
  free(source);
  VECTOR_EACH (old, baseline->entries)
    if (likeness(old, &new) > (best ? likeness(best, &new) : 0))
      best = old;
  if (best) {
    best->is_claimed = true;
    best->line = new.line;
  }
  return best;
}

void baseline_free(struct baseline *baseline) {
  names_free(&baseline->names);
  VECTOR_FREE(baseline->entries);
}
