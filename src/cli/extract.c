// tine extract: writes the inputs of tests as plain files.
#include "base/map.h"
#include "base/system/file.h"
#include "base/text.h"
#include "command/command.h"
#include "command/subject.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

// An input's name may hold anything, and several may have the same. The caller frees the path.
static char *path_for(const char *folder, const char *name, struct map *uses) {
  enum { LONGEST = 128 };
  char *plain = xformat("%.*s", LONGEST, *name ? name : "unnamed");
  for (char *at = plain; *at; at++)
    if (!isalnum((uint8_t)*at) && (at == plain || !strchr("._-", *at)))
      *at = '_';
  uint64_t use = ++*map_slot(uses, digest_add_text(0, plain) | 1);
  char *path = use == 1 ? file_join(folder, plain) : xformat("%s/%s+%" PRIu64, folder, plain, use);
  free(plain);
  return path;
}

static bool write_inputs(const char *folder, const struct test_record *test, struct error *error) {
  struct map uses = {0};
  bool is_written = file_make_folder(folder, error);
  for (size_t i = 0; is_written && i < test->input_count; i++) {
    const struct input_record *input = &test->inputs[i];
    char *path = path_for(folder, input->name, &uses);
    is_written = file_write(path, input->bytes.at, input->bytes.count, error);
    free(path);
  }
  map_free(&uses);
  return is_written;
}

static bool extract(const struct subject *subject, const char *out, struct error *error) {
  bool is_written = file_make_folder(out, error);
  for (uint64_t number = subject->first; is_written && number <= subject->last; number++) {
    struct stored_test test;
    char *folder = subject->is_test ? xstrdup(out) : xformat("%s/test%06" PRIu64, out, number);
    is_written = subject_read_test(subject, (uint32_t)number, &test, error) &&
                 write_inputs(folder, &test.record, error);
    stored_test_free(&test);
    free(folder);
  }
  return is_written;
}

enum exit_status command_extract(const struct settings *settings, struct terminal *messages,
                                 struct error *error) {
  const char *out = settings->out ? settings->out : "tine-inputs";
  struct subject subject;
  bool is_done = subject_open(settings, &subject, error) &&
                 (!file_exists(out) || file_is_empty_folder(out) ||
                  fail(error, "%s is not an empty folder; name another with --out", out)) &&
                 extract(&subject, out, error);
  if (is_done)
    terminal_line(messages, STYLE_PLAIN, "the inputs are in %s", out);
  subject_close(&subject);
  return is_done ? STATUS_CLEAN : STATUS_BAD_INPUT;
}
