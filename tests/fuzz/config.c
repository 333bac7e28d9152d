// A configuration for --config, and the pipelines that it names.
// instruments: src/command/options.c src/command/word_file.c src/command/quantity.c
// instruments: src/command/suggestion.c src/frontends/llvm/passes/pipeline.c
#include "command/options.h"
#include "frontends/llvm/passes/pipeline.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const char *const words[] = {"--config=a.config", "a.c", NULL};
  fuzz_begin();
  fuzz_write("a.config", data, size);
  struct settings settings;
  struct pipeline pipeline = {0};
  struct error error = {""};
  bool is_read = options_parse(COMMAND_RUN, (char **)words, &settings, &error);
  assert(!is_read || settings.operands.count == 1);
  VECTOR_EACH (list, settings.passes)
    is_read = is_read && pipeline_add(&pipeline, *list, &error);
  FUZZ_CHECK(is_read, error);
  pipeline_free(&pipeline);
  settings_free(&settings);
  return 0;
}
