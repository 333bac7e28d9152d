// A test's schedule, as --follow takes it for support/subject.c.
// instruments: src/features/threads/*.c
#include "support/engine.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_begin();
  const struct engine *engine = engine_get();
  struct given_input values[] = {{(const uint8_t *)"Tine", 4, NULL}, {data, size, NULL}};
  struct given_inputs given = {.values = {values, COUNT_OF(values), 0}};
  struct explore_options options = engine->options;
  options.given.at = &given;
  options.given.count = 1;
  options.only_given = true;
  struct run_writer *writer = run_writer_new("run", &engine->setup, &(struct error){""});
  assert(writer);
  engine_finish(run_new(engine->program, &options, &engine->observer, writer), true, writer);
  return 0;
}
