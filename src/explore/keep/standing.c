// A run's totals, losses and coverage as bytes. Totals and reasons go by name, so that a later Tine
// can add to them.
#include "exec/feature.h"
#include "explore/run.h"
#include "ir/growth.h"

#include <string.h>

struct totals_walk {
  byte_vector *out;
  struct run_totals *totals, *told;
  struct map added; // by the digest of a name
};

// The others say how the run stands, not what it has done.
static bool is_summed(const char *group, const char *name) {
  return *group || strcmp(name, "paths") == 0;
}

static uint64_t name_digest(const char *group, const char *name) {
  return (uint32_t)digest_add_text(digest_add_text(0, group), name) | 1;
}

// NOLINTNEXTLINE(readability-non-const-parameter): it has the type of a visitor
static void put_total(void *context, const char *group, const char *name, uint64_t *value) {
  const struct totals_walk *walk = context;
  uint64_t *told = (uint64_t *)((char *)walk->told + ((char *)value - (char *)walk->totals));
  if (!is_summed(group, name) || *value == *told)
    return;
  wire_put(walk->out, name_digest(group, name));
  wire_put(walk->out, *value - *told);
  *told = *value;
}

static void add_total(void *context, const char *group, const char *name, uint64_t *value) {
  *value += map_get(&((struct totals_walk *)context)->added, name_digest(group, name));
}

static uint8_t *level_told(struct told *told, uint32_t instruction) {
  if (instruction >= told->instructions)
    told->coverage = grow_zeroed(told->coverage, &told->instructions, instruction + 1, 1);
  return &told->coverage[instruction];
}

// Each entry starts with its distance from the one before, or with 1 and a name in a new function.
void coverage_put(struct run *run, struct told *told, byte_vector *out) {
  const struct first_run *first_runs = exec_coverage(run->exec)->first_runs;
  for (uint32_t i = 1, last = 0, end = 0; i < run->program->code.count; i++) {
    uint8_t level = first_runs[i].test ? 2 : first_runs[i].clock != 0;
    if (!level || level <= *level_told(told, i))
      continue;
    *level_told(told, i) = level;
    wire_put(out, i < end ? i - last + 1 : 1);
    if (i >= end) {
      instruction_put(run->program, i, out);
      end = program_function_of(run->program, i)->end;
    }
    wire_put(out, first_runs[i].test);
    wire_put_seconds(out, first_runs[i].clock - run->options->started + run->earlier_seconds);
    last = i;
  }
  wire_put(out, 0);
}

void coverage_add(struct run *run, struct wire *wire, const u32_vector *tests, struct told *told) {
  for (uint64_t i = 0, gap; (gap = wire_get_below(wire, UINT32_MAX));) {
    i = gap == 1 ? instruction_get(run->program, wire) : i ? i + gap - 1 : 0;
    struct first_run first = {
        .test = (uint32_t)wire_get_below(wire, tests ? tests->count + 1 : UINT32_MAX)};
    first.clock = run->options->started - run->earlier_seconds + wire_get_seconds(wire);
    first.test = tests && first.test ? tests->at[first.test - 1] : first.test;
    if (i >= run->program->code.count)
      wire_fail(wire);
    if (!i || wire->failed)
      continue;
    coverage_learn(run->exec, (uint32_t)i, first);
    uint8_t *level = told ? level_told(told, (uint32_t)i) : &(uint8_t){0};
    *level = (uint8_t)max_u64(*level, first.test ? 2 : 1);
  }
}

void standing_put(struct run *run, struct told *told, byte_vector *out) {
  struct recorder *recorder = &run->recorder;
  run_totals_visit(&recorder->totals,
                   &(struct totals_walk){out, &recorder->totals, &told->totals, {0}}, put_total);
  wire_put(out, 0);
  for (size_t i = 0; i < recorder->losses.count; i++) {
    const struct loss_record *loss = &recorder->losses.at[i];
    if (i == told->losses.count)
      VECTOR_PUSH(told->losses, 0);
    if (loss->count == told->losses.at[i])
      continue;
    wire_put(out, loss->count - told->losses.at[i]);
    wire_put_text(out, loss_reason_name(loss->reason));
    wire_put_text(out, loss->detail);
    place_put(out, &loss->place);
    told->losses.at[i] = loss->count;
  }
  wire_put(out, 0);
  finding_set_put(out, run->ledger.suppressed);
  features_save(run->exec, out);
  coverage_put(run, told, out);
}

void standing_put_empty(byte_vector *out) { wire_put_raw(out, (uint8_t[5]){0}, 5); }

void standing_add(struct run *run, struct wire *wire, const u32_vector *tests) {
  struct totals_walk walk = {0};
  for (uint64_t name; (name = wire_get(wire));)
    map_put(&walk.added, name, wire_get(wire));
  run_totals_visit(&run->recorder.totals, &walk, add_total);
  map_free(&walk.added);
  for (struct loss_record loss = {0}; (loss.count = wire_get(wire));) {
    if (!loss_reason_named(wire_get_text(wire), &loss.reason))
      wire_fail(wire);
    loss.detail = wire_get_text(wire);
    loss.place = place_get(wire);
    stored_run_relocate(run->ledger.adopted, &loss.place);
    if (!wire->failed)
      record_loss_at(&run->recorder, loss);
  }
  run->ledger.suppressed = finding_set_union(run->ledger.suppressed, finding_set_get(wire));
  features_add(run->exec, wire);
  coverage_add(run, wire, tests, NULL);
}

void told_free(struct told *told) {
  VECTOR_FREE(told->losses);
  free(told->coverage);
}
