// Matches findings across runs.
#include "store/baseline.h"

#include "base/file.h"
#include "base/text.h"
#include "store/reader.h"
#include "store/source.h"

#include <ctype.h>

char *baseline_fingerprint(const struct finding_record *finding, const char *source) {
  byte_vector text = {0};
  text_append_format(&text, "%s\n%s\n%s\n", finding_kind_name(finding->kind),
                     file_base_name(finding->place.file), finding->place.function);
  for (; *source; source++)
    if (!isspace((unsigned char)*source))
      text_append(&text, source, 1);
  return text_take(&text);
}

static uint64_t *unclaimed(struct baseline *baseline, const struct finding_record *finding,
                           const char *source) {
  const char *fingerprint =
      names_adopt(&baseline->fingerprints, baseline_fingerprint(finding, source));
  return map_slot(&baseline->unclaimed, (uintptr_t)fingerprint);
}

bool baseline_load(struct baseline *baseline, const char *run_folder, struct error *error) {
  struct stored_run *run = stored_run_open(run_folder, error);
  if (!run)
    return false;
  VECTOR_EACH (finding, run->findings)
    ++*unclaimed(baseline, &finding->record, finding->source);
  stored_run_free(run);
  return true;
}

bool baseline_claim(struct baseline *baseline, const struct finding_record *finding) {
  if (!baseline->unclaimed.count)
    return false;
  char *source = source_line(&finding->place);
  uint64_t *count = unclaimed(baseline, finding, source);
  free(source);
  bool known = *count != 0;
  *count -= known;
  return known;
}

void baseline_free(struct baseline *baseline) {
  names_free(&baseline->fingerprints);
  map_free(&baseline->unclaimed);
}
