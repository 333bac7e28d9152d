// A .ktest file, as `tine show` prints it and as a replay starts its program.
// instruments: src/store/files/ktest.c src/store/invocation.c src/report/invocation.c
// instruments: src/report/diagnostic.c src/report/values.c
#include "report/diagnostic.h"
#include "store/invocation.h"
#include "store/reader.h"
#include "support/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_begin();
  fuzz_write("a.ktest", data, size);
  struct stored_test test;
  struct error error = {""};
  if (stored_test_read_bare("a.ktest", &test, &error)) {
    struct terminal output = terminal_open(stdout);
    struct invocation invocation;
    diagnostic_print_inputs(&output, &(struct frontend){0}, test.ktest.arguments, &test.record,
                            SIZE_MAX);
    FUZZ_CHECK(invocation_read(test.ktest.arguments, &test.record, &invocation, &error), error);
    invocation_free(&invocation);
  } else {
    FUZZ_CHECK(false, error);
  }
  stored_test_free(&test);
  return 0;
}
