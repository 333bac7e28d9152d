// The folder in which a target works.
#include "fuzz.h"

#include <unistd.h>

static char *scratch;

static void remove_scratch(void) { file_remove_tree(scratch); }

void fuzz_begin(void) {
  struct error error;
  if (!scratch && (scratch = file_make_scratch_folder(&error)))
    atexit(remove_scratch);
  assert(scratch);
  remove_scratch();
  bool is_ready = file_make_folder(scratch, &error) && chdir(scratch) == 0;
  assert(is_ready);
}

void fuzz_write(const char *path, const void *bytes, size_t count) {
  bool is_written = file_write(path, bytes, count, &(struct error){""});
  assert(is_written);
}
