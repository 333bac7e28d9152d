// A study's plan.
// instruments: src/study/plan.c src/command/word_file.c src/command/options.c
// instruments: src/command/quantity.c src/command/suggestion.c src/report/study/grid.c
#include "study/plan.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (memchr(data, '/', size)) // it could name files outside the scratch folder
    return -1;
  fuzz_begin();
  fuzz_write("a.c", "", 0);
  fuzz_write("a.plan", data, size);
  struct plan plan;
  struct error error = {""};
  bool is_read = plan_read("a.plan", &plan, &error) && plan_resolve(&plan, &error);
  FUZZ_CHECK(is_read, error);
  if (is_read) {
    struct experiment experiment = plan_experiment(&plan, 0);
    assert(experiment.seconds > 0);
    free(experiment_describe(&experiment));
    VECTOR_FREE(experiment.options);
  }
  plan_free(&plan);
  return 0;
}
