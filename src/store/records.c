// What follows from the records alone.
#include "store/records.h"

#include "store/sources/module_place.h"

#include <string.h>

void run_totals_visit(struct run_totals *totals, void *context,
                      void (*visit)(void *context, const char *group, const char *name,
                                    uint64_t *value)) {
  visit(context, "", "paths", &totals->paths);
  visit(context, "", "tests", &totals->tests);
  visit(context, "", "findings", &totals->findings);
  visit(context, "", "waiting_states", &totals->waiting_states);
  visit(context, "", "memory_bytes", &totals->memory_bytes);
  visit(context, "", "lines", &totals->lines);
  visit(context, "", "lines_covered", &totals->lines_covered);
  visit(context, "", "target_test", &totals->target_test);
  visit(context, "", "branches", &totals->branches);
  visit(context, "", "branches_covered", &totals->branches_covered);
#define X(group, name, meaning) visit(context, #group, #name, &totals->counters.name);
  COUNTERS(X)
#undef X
#define X(NAME, name, meaning)                                                     \
  visit(context, name, "tries", &totals->counters.stages[STAGE_##NAME].tries);     \
  visit(context, name, "answers", &totals->counters.stages[STAGE_##NAME].answers); \
  visit(context, name, "nanoseconds", &totals->counters.stages[STAGE_##NAME].nanoseconds);
  STAGES(X)
#undef X
}

void run_totals_count_file(struct run_totals *totals, const char *file) {
  *(file_is_module(file) ? &totals->counts_instructions : &totals->counts_source) = true;
}

u32_vector run_ranking(const struct run_result *result) {
  u32_vector ranking = {0};
  for (enum severity severity = 0; severity < SEVERITY_COUNT; severity++)
    for (uint32_t i = 0; i < result->finding_count; i++)
      if (finding_kind_severity(result->findings[i].kind) == severity)
        VECTOR_PUSH(ranking, i);
  return ranking;
}

const char *run_verdict(const struct run_result *result) {
  if (result->totals.findings)
    return "bugs";
  return result->loss_count ? "unknown" : "safe";
}

char *test_file_name(bool flat, uint32_t number) {
  return xformat("%stest%06u.ktest", flat ? "" : "tests/", number);
}

const char *activity_name(enum activity activity) {
#define X(NAME, name) name,
  static const char *const names[] = {ACTIVITIES(X)};
#undef X
  return names[activity];
}

const char *kept_name(enum kept kept) {
#define X(NAME, name) name,
  static const char *const names[] = {KEPT(X)};
#undef X
  return names[kept];
}

const struct input_record *test_schedule(const struct test_record *test) {
  const struct input_record *last = test->input_count ? &test->inputs[test->input_count - 1] : NULL;
  return last && strcmp(last->name, SCHEDULE_INPUT) == 0 ? last : NULL;
}
