#include "engine.h"

#include "base/system/clock.h"
#include "command/machine.h"
#include "command/options.h"
#include "frontends/llvm/front.h"
#include "fuzz.h"
#include "ir/growth.h"
#include "term/node.h"

static bool is_suppressed(void *context, enum finding_kind kind, const struct place *place) {
  (void)context, (void)kind, (void)place;
  return false;
}

static bool on_finding(void *context, const struct finding_record *finding,
                       const struct test_record *test) {
  (void)context;
  assert(finding->message && finding->test && test->finding);
  return false;
}

static void on_progress(void *context, const struct run_totals *totals) {
  (void)context, (void)totals;
}

static void on_message(void *context, const struct place *place, const char *text) {
  (void)context, (void)place;
  assert(text);
}

static struct program *load(string_vector inputs) {
  static const struct pipeline no_passes;
  char *include = machine_resource("include"), *runtime = machine_resource("runtime");
  struct front_options options = {.inputs = inputs,
                                  .compiler = machine_compiler(),
                                  .include_folder = include,
                                  .runtime_folder = runtime,
                                  .pipeline = &no_passes};
  struct program *program = front_load(&options, terms_new(), &(struct error){""});
  free(include);
  free(runtime);
  return program;
}

const struct engine *engine_get(void) {
  static const char *const words[] = {FUZZ_SUBJECT, "--max-instructions=20000", "--solver=sat",
                                      "--max-solver-time=0.2", NULL};
  static struct engine engine;
  static struct settings settings;
  static atomic_int stop;
  engine.options.started = clock_seconds();
  if (engine.program)
    return &engine;
  bool is_parsed = options_parse(COMMAND_RUN, (char **)words, &settings, &(struct error){""});
  engine.program = load(settings.operands);
  assert(is_parsed && engine.program);
  program_complete(engine.program, NULL);
  program_digest(engine.program, &engine.digests);
  engine.setup = (struct run_setup){.directory = "", .arguments = settings.operands};
  engine.options = settings.explore;
  engine.options.started = clock_seconds();
  engine.options.arguments = settings.operands;
  engine.options.solver.stop = &stop;
  engine.options.setup = &engine.setup;
  engine.options.digests = &engine.digests;
  engine.observer = (struct explore_observer){.suppressed = is_suppressed,
                                              .finding = on_finding,
                                              .progress = on_progress,
                                              .message = on_message};
  return &engine;
}

void engine_finish(struct run *run, bool is_ready, struct run_writer *writer) {
  struct error error = {""};
  if (is_ready) {
    const struct run_result *result = run_explore(run, NULL, &error);
    FUZZ_CHECK(result && run_writer_finish(writer, result, &error), error);
  }
  run_free(run);
  run_writer_free(writer);
  // The run's terms name sites of its profile, so the next run must not find them.
  struct program *program = engine_get()->program;
  program_mark_terms(program);
  terms_sweep(program->terms);
  terms_set_maker(program->terms, 0);
}
