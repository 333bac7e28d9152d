// A study's plan.
// instruments: src/cli/study/plan.c src/cli/word_file.c src/cli/options.c src/cli/quantity.c
// instruments: src/cli/suggestion.c src/report/study/grid.c
#include "cli/study/plan.h"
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
    struct trial trial = plan_trial(&plan, 0);
    assert(trial.seconds > 0);
    free(trial_describe(&trial));
    VECTOR_FREE(trial.options);
  }
  plan_free(&plan);
  return 0;
}
