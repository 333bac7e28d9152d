// An LC-3 program with its annotations, up to its bytecode. Input that starts with "{" is a file of
// rules instead, and input that has a NUL is an .obj file.
// instruments: src/frontends/lc3/*.c src/frontends/lc3/lower/*.c
#include "frontends/lc3/lower/lower.h"
#include "support/fuzz.h"

static bool read_task(struct lc3_task *task, const char *path, bool has_gold, struct error *error) {
  return lc3_task_load(task, &(string_vector){0}, has_gold ? path : NULL, error) &&
         lc3_task_submit(task, path, !has_gold, error) && lc3_task_check_limits(task, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *path = memchr(data, 0, size) ? "a.obj" : "a.asm";
  fuzz_begin();
  fuzz_write(path, data, size);
  struct lc3_task task;
  struct error error = {""};
  lc3_task_init(&task);
  if (size && *data == '{') {
    FUZZ_CHECK(lc3_read_rules(&task, path, &error), error);
  } else if (read_task(&task, path, size % 2, &error)) {
    struct terms *terms = terms_new();
    lc3_task_add_keys(&task);
    program_free(lc3_lower(&task, terms));
    terms_free(terms);
  } else {
    FUZZ_CHECK(false, error);
  }
  lc3_task_free(&task);
  return 0;
}
