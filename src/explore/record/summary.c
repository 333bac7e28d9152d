// What is said of a run as a whole: its totals, and what its verdict assumes.
#include "explore/record/recorder.h"
#include "ir/growth.h"

#include <inttypes.h>
#include <stdarg.h>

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

static void assume_of_interrupts(struct recorder *recorder) {
  const struct firmware *firmware = &recorder->program->firmware;
  uint64_t most = recorder->options->max_interrupts;
  const char *plural = most == 1 ? "" : "s";
  if (firmware->handlers.count)
    assume(recorder,
           "each interrupt handler runs at most %" PRIu64 " time%s on a path, and none interrupts "
           "another; --max-interrupts sets the number",
           most, plural);
  if (firmware->handlers.count)
    assume(recorder, "no interrupt comes inside a call of libc, or the copy of a struct");
  if (firmware->handlers.count && firmware->is_foreign)
    assume(recorder, "an interrupt or a mask that the program first enables starts disabled");
  if (recorder->totals.counters.timer_handlers)
    assume(recorder,
           "signals interrupt a path at most %" PRIu64 " time%s while it does not wait; "
           "--max-interrupts sets the number",
           most, plural);
  VECTOR_EACH (handler, firmware->handlers)
    if (firmware->is_cortex_m && handler->number == IRQ_UNKNOWN)
      assume(recorder,
             "%s is the handler of whichever interrupt the NVIC is told to enable or disable; "
             "--interrupt FUNCTION:NUMBER says which it is",
             recorder->program->functions.at[handler->function].name);
  if (firmware_has_devices(firmware))
    assume(recorder, "devices do not write to memory");
}

static void list_assumptions(struct recorder *recorder) {
  finding_set silenced =
      finding_set_union(recorder->options->unchecked, recorder->ledger->suppressed);
  const struct task_traits *task = &recorder->program->task;
  if (task->has_property) {
    silenced = finding_set_common(silenced, finding_set_of(FINDING_ASSERTION));
    assume(recorder, "only a call of reach_error is a finding; unset bits read as zero, and a path "
                     "ends where it would crash");
  } else if (task->aborts_quietly) {
    assume(recorder, "abort() ends a path and is no finding, as in Test-Comp");
  }
  for (enum finding_kind kind = 0; kind < finding_kind_count(); kind++)
    if (finding_set_has(silenced, kind))
      assume(recorder, "%s is %s%s", finding_kind_name(kind),
             finding_set_has(recorder->ledger->suppressed, kind) ? "suppressed in some places"
                                                                 : "not checked",
             kind == FINDING_UNINITIALISED_READ ? ", and unset bits read as zero"
             : finding_kind_goes_on(kind)       ? ""
                                                : ", and a path ends where it happens");
  if (recorder->program->is_fuzz_target)
    assume(recorder, "the input has at most %" PRIu64 " bytes", recorder->options->max_length);
#define X(group, name, meaning)       \
  if (recorder->totals.counters.name) \
    assume(recorder, meaning);
  FIXED_VALUES(X)
#undef X
  VECTOR_EACH (sentence, recorder->options->assumptions)
    assume(recorder, "%s", *sentence);
  if (recorder->totals.counters.threads)
    assume(recorder,
           "atomic reads get the latest value, %s spuriously, and the order of what threads "
           "print does not matter",
           recorder->options->omits_spurious_events || recorder->options->compares ||
                   recorder->program->task.has_property
               ? "no wait ends"
               : "at most one wait or weak exchange on a path ends");
  assume_of_interrupts(recorder);
  struct program_source *source = recorder->program->source;
  if (source && source->list_limits)
    source->list_limits(source, &recorder->assumptions);
  const struct program *whole = program_outline(recorder->program),
                       *plain = recorder->program->plain;
  if ((plain ? plain : whole)->optimised)
    assume(recorder, "the code arrived optimised, and an optimiser can erase bugs");
  if (whole->lacks_marks)
    assume(recorder, "some bitcode was not compiled by this Tine, and so does not show signed "
                     "shifts, unsigned offsets or overflows among constants");
  if (recorder->program->passes)
    assume(recorder, "the passes '%s' ran first%s", recorder->program->passes,
           recorder->program->plain ? ", and passes can erase bugs" : "");
}

struct run_result record_result(struct recorder *recorder, double started) {
  struct source_coverage *source = &recorder->source;
  source_coverage_finish(source, recorder->program, exec_coverage(recorder->exec), started,
                         &recorder->totals);
  list_assumptions(recorder);
  if (recorder->totals.counters.disagreements)
    record_loss(recorder, LOSS_SOLVER_DISAGREEMENT, "see the folder queries", 0,
                recorder->totals.counters.disagreements);
  if (!recorder->totals.paths && !recorder->totals.counters.skipped && !recorder->losses.count)
    record_loss(recorder, LOSS_NO_PATH, "", 0, 1);
  return (struct run_result){.totals = recorder->totals,
                             .losses = recorder->losses.at,
                             .loss_count = recorder->losses.count,
                             .assumptions = recorder->assumptions.at,
                             .assumption_count = recorder->assumptions.count,
                             .lines = source->lines.at,
                             .line_count = source->lines.count,
                             .branches = source->branches.at,
                             .branch_count = source->branches.count};
}
