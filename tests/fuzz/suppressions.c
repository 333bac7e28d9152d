// A file of suppressions.
// instruments: src/store/gate/suppressions.c
#include "store/gate/suppressions.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_begin();
  fuzz_write("rules", data, size);
  struct suppressions suppressions = {0};
  struct error error = {""};
  FUZZ_CHECK(suppressions_load(&suppressions, "rules", &error), error);
  struct place place = {.file = "src/a.c", .directory = "/top", .function = "main", .line = 7};
  VECTOR_EACH (rule, suppressions.rules)
    assert(!finding_set_is_empty(rule->kinds) && (rule->file || rule->function));
  for (enum finding_kind kind = 0; kind < CORE_KIND_COUNT; kind++)
    suppressions_match(&suppressions, kind, &place);
  suppressions_free(&suppressions);
  return 0;
}
