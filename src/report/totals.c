// Prints a run's totals.
#include "report/totals.h"

#include "base/text.h"
#include "report/diagnostic.h"

#include <inttypes.h>
#include <string.h>

enum { SECONDS_BETWEEN_LINES = 5, MAX_LOSSES = 20, MAX_FINDINGS = 20 };

static void append_count(byte_vector *text, uint64_t count, const char *noun) {
  text_append_format(text, ", %" PRIu64 " %s%s", count, noun, plural(count));
}

// Rounded down, so that 100% means every line.
static void append_coverage(byte_vector *text, const struct run_totals *totals) {
  const char *noun = !totals->counts_instructions ? "line"
                     : totals->counts_source      ? "lines and instruction"
                                                  : "instruction";
  if (totals->lines)
    text_append_format(text, ", %" PRIu64 "%% of %" PRIu64 " %s%s",
                       100 * totals->lines_covered / totals->lines, totals->lines, noun,
                       plural(totals->lines));
}

void totals_print_progress(struct terminal *terminal, const struct run_totals *totals,
                           double *printed_at) {
  if (!terminal->interactive && totals->seconds < *printed_at + SECONDS_BETWEEN_LINES)
    return;
  *printed_at = totals->seconds;
  byte_vector text = {0};
  text_append_format(&text, "%.0f s", totals->seconds);
  append_count(&text, totals->paths, "path");
  append_coverage(&text, totals);
  if (totals->counters.fuzzer_runs)
    text_append_format(&text, ", %.0f runs/s, corpus of %" PRIu64,
                       (double)totals->counters.fuzzer_runs / totals->seconds,
                       totals->counters.corpus);
  append_count(&text, totals->findings, "finding");
  text_append_format(&text, ", %" PRIu64 " MB, %" PRIu64 " waiting", totals->memory_bytes >> 20,
                     totals->waiting_states);
  if (terminal->interactive)
    terminal_status(terminal, (const char *)text.at);
  else
    terminal_line(terminal, STYLE_PLAIN, "tine: %s", (const char *)text.at);
  VECTOR_FREE(text);
}

static void print_verdict(struct terminal *terminal, const struct run_result *result,
                          uint64_t known) {
  uint64_t findings = result->totals.findings;
  enum style style = findings ? STYLE_BAD : result->loss_count ? STYLE_CAUTION : STYLE_GOOD;
  terminal_print(terminal, STYLE_STRONG, "verdict: ");
  terminal_print(terminal, style, "%s", run_verdict(result));
  if (findings)
    terminal_print(terminal, STYLE_PLAIN, " (%" PRIu64 " finding%s", findings, plural(findings));
  else
    terminal_print(terminal, STYLE_PLAIN, " (no finding");
  if (known)
    terminal_print(terminal, STYLE_PLAIN, ", %" PRIu64 " of them new", findings - known);
  terminal_line(terminal, STYLE_PLAIN, "; %s path was explored)",
                result->loss_count ? "not every" : "every");
}

static void print_finding(struct terminal *terminal, const struct listed_finding *finding) {
  static const enum style styles[SEVERITY_COUNT] = {STYLE_BAD, STYLE_BAD, STYLE_CAUTION,
                                                    STYLE_PLAIN};
  char *place = diagnostic_place(&finding->place);
  char *cause = finding->cause.key ? diagnostic_place(&finding->cause.note.place) : xstrdup("");
  terminal_print(terminal, styles[finding_kind_severity(finding->kind)], "    %-10s",
                 finding_kind_severity_row(finding->kind)->name);
  terminal_print(terminal, STYLE_PLAIN, "%s%s%s", finding_kind_name(finding->kind),
                 *place ? " at " : "", place);
  if (*cause && strcmp(cause, place) != 0)
    terminal_print(terminal, STYLE_PLAIN, ", from %s", cause);
  terminal_line(terminal, STYLE_FAINT, "%s", finding->known ? " (known)" : "");
  free(cause);
  free(place);
}

// They were printed as they were found, so the worst may have scrolled away.
static void print_ranking(struct terminal *terminal, const struct run_result *result) {
  if (result->finding_count < 2 || finding_kind_has_levels(result->findings->kind))
    return;
  u32_vector ranking = run_ranking(result);
  terminal_line(terminal, STYLE_STRONG, "  by severity:");
  for (size_t i = 0; i < ranking.count && i < MAX_FINDINGS; i++)
    print_finding(terminal, &result->findings[ranking.at[i]]);
  if (ranking.count > MAX_FINDINGS)
    terminal_line(terminal, STYLE_FAINT, "    ... and %zu more", ranking.count - MAX_FINDINGS);
  VECTOR_FREE(ranking);
}

static void print_unmatched(struct terminal *terminal, const struct unmatched_findings *unmatched,
                            bool is_fixed, const char *heading) {
  size_t count = 0;
  VECTOR_EACH (each, unmatched->list) {
    const struct finding_record *record = &each->finding.record;
    if (each->is_fixed != is_fixed || count++ >= MAX_FINDINGS)
      continue;
    if (count == 1)
      terminal_line(terminal, STYLE_STRONG, "  %s:", heading);
    print_finding(terminal, &(struct listed_finding){record->kind, .place = record->place});
  }
  if (count > MAX_FINDINGS)
    terminal_line(terminal, STYLE_FAINT, "    ... and %zu more", count - MAX_FINDINGS);
}

void totals_print_unmatched(struct terminal *terminal, const struct unmatched_findings *unmatched) {
  print_unmatched(terminal, unmatched, true, "fixed since the baseline");
  print_unmatched(terminal, unmatched, false,
                  "in the baseline, and neither found again nor shown to be fixed");
}

static void print_loss(struct terminal *terminal, const struct loss_record *loss) {
  char *place = diagnostic_place(&loss->place);
  terminal_print(terminal, STYLE_PLAIN, "    %s", loss_reason_meaning(loss->reason));
  if (loss->detail && *loss->detail)
    terminal_print(terminal, STYLE_PLAIN, ": %s", loss->detail);
  if (*place)
    terminal_print(terminal, STYLE_PLAIN, ", at %s", place);
  if (loss->count > 1)
    terminal_print(terminal, STYLE_PLAIN, " (%" PRIu64 " paths)", loss->count);
  terminal_line(terminal, STYLE_FAINT, " [%s]", loss_reason_name(loss->reason));
  free(place);
}

static void print_solver_trouble(struct terminal *terminal, const struct counters *counters) {
  if (counters->process_failures)
    terminal_line(terminal, STYLE_CAUTION,
                  "  the solver crashed or printed nonsense %" PRIu64 " time%s",
                  counters->process_failures, plural(counters->process_failures));
  if (counters->cross_check_unknowns)
    terminal_line(terminal, STYLE_CAUTION,
                  "  the second back end left %" PRIu64 " answer%s unchecked",
                  counters->cross_check_unknowns, plural(counters->cross_check_unknowns));
}

void totals_print_target(struct terminal *terminal, const struct run_setup *setup,
                         const struct run_result *result, const char *run_folder) {
  if (!setup->target)
    return;
  char *test = test_file_name(setup->flat, (uint32_t)result->totals.target_test);
  terminal_print(terminal, STYLE_STRONG, "target: ");
  if (result->totals.target_test)
    terminal_line(terminal, STYLE_GOOD, "%s is reached by %s/%s", setup->target, run_folder, test);
  else
    terminal_line(terminal, STYLE_CAUTION, "%s %s", setup->target,
                  result->loss_count ? "was not reached" : "cannot be reached");
  free(test);
}

void totals_print_summary(struct terminal *terminal, const struct run_result *result,
                          uint64_t known, const char *run_folder) {
  print_verdict(terminal, result, known);
  print_ranking(terminal, result);
  if (result->loss_count)
    terminal_line(terminal, STYLE_STRONG, "  incomplete because:");
  for (size_t i = 0; i < result->loss_count && i < MAX_LOSSES; i++)
    print_loss(terminal, &result->losses[i]);
  if (result->loss_count > MAX_LOSSES)
    terminal_line(terminal, STYLE_FAINT, "    ... and %zu more, listed in summary.json",
                  result->loss_count - MAX_LOSSES);
  if (result->assumption_count)
    terminal_line(terminal, STYLE_STRONG, "  assumptions:");
  for (size_t i = 0; i < result->assumption_count; i++)
    terminal_line(terminal, STYLE_PLAIN, "    %s", result->assumptions[i]);
  print_solver_trouble(terminal, &result->totals.counters);

  byte_vector text = {0};
  text_append_format(&text, "%.2f s", result->totals.seconds);
  append_count(&text, result->totals.paths, "path");
  append_coverage(&text, &result->totals);
  append_count(&text, result->totals.tests, "test");
  terminal_line(terminal, STYLE_PLAIN, "  %s in %s", (const char *)text.at, run_folder);
  VECTOR_FREE(text);
}

static void print_stage(struct terminal *terminal, const char *name, const char *meaning,
                        const struct stage_counters *stage, double run_seconds) {
  double seconds = (double)stage->nanoseconds / 1e9;
  terminal_line(terminal, STYLE_PLAIN, "%-13s %12" PRIu64 " %12" PRIu64 " %9.3f %5.1f%%  %s", name,
                stage->tries, stage->answers, seconds,
                run_seconds > 0 ? 100 * seconds / run_seconds : 0, meaning);
}

void totals_print_counters(struct terminal *terminal, const struct run_totals *totals) {
  const struct counters *counters = &totals->counters;
#define X(group, name, meaning)                                                   \
  terminal_line(terminal, STYLE_PLAIN, "%14" PRIu64 "  %-28s %s", counters->name, \
                #group "." #name, meaning);
  COUNTERS(X)
#undef X
  terminal_line(terminal, STYLE_PLAIN, "%13.1f%%  %-28s %s",
                100 * counters_set_cache_hit_rate(counters), "solver.set_cache_hit_rate",
                "the share of sets of inputs that were already known");
  terminal_line(terminal, STYLE_STRONG, "%-13s %12s %12s %9s %6s", "solver stage", "tries",
                "answers", "seconds", "of run");
#define X(NAME, name, meaning) \
  print_stage(terminal, name, meaning, &counters->stages[STAGE_##NAME], totals->seconds);
  STAGES(X)
#undef X
}
