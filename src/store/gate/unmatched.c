#include "store/gate/unmatched.h"

#include "base/wire.h"

void unmatched_put(const struct unmatched_findings *unmatched, byte_vector *out) {
  VECTOR_EACH (each, unmatched->list) {
    const struct finding_record *record = &each->finding.record;
    wire_put(out, each->is_fixed);
    wire_put_text(out, finding_kind_name(record->kind));
    wire_put_text(out, record->place.file);
    wire_put_text(out, record->place.function);
    wire_put(out, record->place.line);
    wire_put(out, record->place.column);
    wire_put_text(out, record->message);
    wire_put(out, record->conditional);
    wire_put_text(out, each->finding.source);
    wire_put_text(out, record->cause.key ? record->cause.fingerprint : NULL);
  }
}

bool unmatched_read(const struct stored_run *run, struct unmatched_findings *unmatched,
                    struct error *error) {
  if (!stored_run_kept(run, KEPT_UNMATCHED, &unmatched->bytes, error))
    return false;
  struct wire wire = wire_of(&unmatched->bytes);
  while (wire_left(&wire)) {
    struct unmatched_finding each = {.is_fixed = wire_get(&wire), .finding.known = true};
    struct finding_record *record = &each.finding.record;
    if (!finding_kind_named(run->setup.frontend, wire_get_text(&wire), &record->kind))
      wire_fail(&wire);
    record->place = (struct place){.file = wire_get_text(&wire), .directory = ""};
    record->place.function = wire_get_text(&wire);
    record->place.line = (uint32_t)wire_get(&wire);
    record->place.column = (uint32_t)wire_get(&wire);
    record->message = wire_get_text(&wire);
    record->conditional = wire_get(&wire);
    each.finding.source = wire_get_text(&wire);
    record->cause.fingerprint = wire_get_optional(&wire);
    record->cause.key = record->cause.fingerprint != NULL;
    VECTOR_PUSH(unmatched->list, each);
  }
  return !wire.failed || fail(error, "%s is damaged, or is from a newer Tine", run->path);
}

void unmatched_free(struct unmatched_findings *unmatched) {
  VECTOR_FREE(unmatched->list);
  VECTOR_FREE(unmatched->bytes);
}
