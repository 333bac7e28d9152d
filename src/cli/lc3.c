// tine lc3: feedback on LC-3 assembly.
#include "cli/outputs.h"
#include "languages/lc3/batch.h"

#include "base/system/file.h"
#include "session/session.h"

static bool write_object(const struct lc3_source *source, const struct settings *settings,
                         struct error *error) {
  const char *out = settings->out;
  if (source->is_object)
    return fail(error, "%s is already assembled", source->path);
  if (source->segments.count != 1)
    return fail(error, "%s has %zu .ORIG lines, and an .obj file holds one", source->path,
                source->segments.count);
  char *stem = lc3_source_stem(source), *name = xformat("%s.obj", stem);
  char *path = out ? file_join(out, name) : file_beside(source->path, name);
  byte_vector bytes = {0};
  lc3_write_object(source, source->segments.at, NULL, &bytes);
  bool written = output_check(settings, "--assemble", path, error) &&
                 (!out || file_make_folder(out, error)) &&
                 file_write(path, bytes.at, bytes.count, error);
  VECTOR_FREE(bytes);
  free(path);
  free(name);
  free(stem);
  return written;
}

static enum exit_status assemble(const struct settings *settings, struct error *error) {
  VECTOR_EACH (path, settings->operands) {
    struct lc3_source *source = lc3_source_load(*path, error);
    bool written = source && write_object(source, settings, error);
    lc3_source_free(source);
    if (!written)
      return STATUS_BAD_INPUT;
  }
  return STATUS_CLEAN;
}

static bool check_settings(const struct settings *settings, struct error *error) {
  if (!settings->operands.count)
    return fail(error,
                "no program; name one, as in 'tine lc3 student.asm --gold gold.asm input.asm'");
  return session_check_settings(settings, error);
}

enum exit_status command_lc3(const struct settings *settings, struct terminal *messages,
                             struct error *error) {
  if (!check_settings(settings, error))
    return STATUS_BAD_INPUT;
  if (settings->lc3.assembles)
    return assemble(settings, error);
  if (!file_is_folder(settings->operands.at[0]))
    return lc3_grade_operand(settings, messages, error);
  struct lc3_task task;
  lc3_task_init(&task);
  enum exit_status status = STATUS_BAD_INPUT;
  if (settings->lc3.is_resumable)
    fail(error, "--resumable is for one submission, and not for a folder");
  else if (lc3_load_assignment(settings, &task, error) && lc3_apply_options(settings, &task, error))
    status = lc3_grade_folder(settings, &task, messages, error);
  lc3_task_free(&task);
  return status;
}
