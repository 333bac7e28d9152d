// What is said of a run as a whole: its line coverage, and what its verdict assumes.
#include "explore/recorder.h"

#include <stdarg.h>

static void list_lines(struct recorder *recorder) {
  const struct program *program = recorder->program;
  struct map numbers = {0};
  recorder->line_of = xcalloc(program->code.count, sizeof *recorder->line_of);
  for (uint32_t i = 0; i < program->code.count; i++) {
    const struct location *at =
        &program->locations.at[program_user_location(program, program->code_locations.at[i])];
    if (!at->line || !exec_is_coverable(program, i))
      continue;
    uint64_t *number = map_slot(&numbers, hash_u64(hash_u64((uintptr_t)at->file) + at->line) | 1);
    if (!*number) {
      VECTOR_PUSH(recorder->lines,
                  (struct line_record){at->file, at->directory, at->line, false, at->function});
      *number = recorder->lines.count;
    }
    recorder->line_of[i] = (uint32_t)*number;
  }
  recorder->totals.lines = recorder->lines.count;
  map_free(&numbers);
}

void record_coverage(struct recorder *recorder) {
  const struct coverage *coverage = exec_coverage(recorder->exec);
  if (!recorder->line_of)
    list_lines(recorder);
  if (recorder->coverage_version == coverage->version)
    return;
  recorder->coverage_version = coverage->version;
  for (uint32_t i = 0; i < recorder->program->code.count; i++)
    if (recorder->line_of[i] && !coverage->uncovered[i]) {
      struct line_record *line = &recorder->lines.at[recorder->line_of[i] - 1];
      recorder->totals.lines_covered += !line->covered;
      line->covered = true;
    }
}

__attribute__((format(printf, 2, 3))) static void assume(struct recorder *recorder,
                                                         const char *format, ...) {
  char *text = NULL;
  va_list arguments;
  va_start(arguments, format);
  if (vasprintf(&text, format, arguments) < 0)
    abort();
  va_end(arguments);
  VECTOR_PUSH(recorder->assumptions, names_intern(&recorder->program->names, text));
  free(text);
}

static void list_assumptions(struct recorder *recorder) {
  finding_set silenced = recorder->options->unchecked | recorder->suppressed;
  for (enum finding_kind kind = 0; kind < FINDING_KIND_COUNT; kind++)
    if (silenced >> kind & 1)
      assume(recorder, "%s is %s%s", finding_kind_name(kind),
             recorder->suppressed >> kind & 1 ? "suppressed in some places" : "not checked",
             kind == FINDING_UNINITIALISED_READ ? ", and unset bits read as zero"
             : finding_kind_goes_on(kind)       ? ""
                                                : ", and a path ends where it happens");
  if (recorder->program->optimised)
    assume(recorder, "the code arrived optimised, and an optimiser can erase bugs");
  if (recorder->program->passes)
    assume(recorder, "the passes '%s' ran first%s", recorder->program->passes,
           recorder->program->plain ? ", and passes can erase bugs" : "");
}

struct run_result record_result(struct recorder *recorder) {
  record_coverage(recorder);
  list_assumptions(recorder);
  if (recorder->totals.counters.disagreements)
    record_loss(recorder, LOSS_SOLVER_DISAGREEMENT, "see the folder queries", 0,
                recorder->totals.counters.disagreements);
  if (!recorder->totals.paths && !recorder->losses.count)
    record_loss(recorder, LOSS_NO_PATH, "", 0, 1);
  return (struct run_result){.totals = recorder->totals,
                             .losses = recorder->losses.at,
                             .loss_count = recorder->losses.count,
                             .assumptions = recorder->assumptions.at,
                             .assumption_count = recorder->assumptions.count,
                             .lines = recorder->lines.at,
                             .line_count = recorder->lines.count};
}
