// What a run of support/subject.c keeps, as `tine resume` and --reuse take it. The input is the
// journal and then the blobs, in the order of `enum kept`, with a line of "--" after each.
// instruments: src/explore/keep/*.c src/explore/record/outbox.c src/explore/record/ledger.c
// src/solver/memo.c instruments: src/exec/lineage/portable.c src/exec/lineage/lineage.c
// src/exec/tracing/profile.c src/features/reuse.c instruments: src/exec/tracing/coverage.c
// src/exec/tracing/call_path.c src/ir/digest.c src/base/wire.c
#include "store/sources/source.h"
#include "support/engine.h"
#include "support/fuzz.h"

static byte_vector next_part(struct wire *rest) {
  static const char separator[] = "\n--\n";
  const uint8_t *start = rest->at;
  const uint8_t *end = memmem(start, wire_left(rest), separator, strlen(separator));
  rest->at = end ? end + strlen(separator) : rest->end;
  return (byte_vector){(uint8_t *)start, (size_t)((end ? end : rest->end) - start), 0};
}

static void write_folder(const struct engine *engine, struct wire input) {
  struct error error;
  struct run_writer *writer = run_writer_new("old", &engine->setup, &error);
  byte_vector journal = next_part(&input), length = {0};
  file_make_folder("old/frontier", &error);
  fuzz_write("old/frontier/1.log", journal.at, journal.count);
  wire_put(&length, journal.count);
  wire_put(&length, source_hash("old/frontier/1.log"));
  for (enum kept kept = 0; kept <= KEPT_FINISHED; kept++) {
    byte_vector blob = next_part(&input);
    run_writer_keep(writer, kept, kept == KEPT_JOURNALS && !blob.count ? &length : &blob, true);
  }
  VECTOR_FREE(length);
  run_writer_free(writer);
}

static void go_on(const struct engine *engine, const struct stored_run *old, bool resumes) {
  struct error error = {""};
  uint32_t tests = 0, findings = 0;
  struct run_writer *writer = NULL;
  if (!resumes)
    writer = run_writer_new("new", &engine->setup, &error);
  else if (checkpoint_counts(old, &tests, &findings, &error))
    writer = run_writer_reopen(old, &engine->setup, tests, findings, &error);
  FUZZ_CHECK(writer, error);
  if (!writer)
    return;
  struct run *run = run_new(engine->program, &engine->options, &engine->observer, writer);
  bool is_ready = (resumes ? run_resume : run_reuse)(run, old, &error);
  FUZZ_CHECK(is_ready, error);
  engine_finish(run, is_ready, writer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  fuzz_begin();
  const struct engine *engine = engine_get();
  write_folder(engine, (struct wire){data, data + size, false});
  struct stored_run *old = stored_run_open("old", &(struct error){""});
  assert(old);
  go_on(engine, old, size % 4 != 0);
  stored_run_free(old);
  return 0;
}
