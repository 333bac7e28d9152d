// No list of inputs is complete: a header, or the source of a stored run, is named nowhere on the
// command line. So a file that holds anything is replaced only by another of its own kind.
#include "cli/outputs.h"

#include "base/system/file.h"
#include "base/text.h"
#include "store/folder.h"
#include "store/sources/source_language.h"

#include <jansson.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_replay_results(const char *text) {
  json_t *root = json_loads(text, 0, NULL);
  bool is = json_object_get(root, "counts") && json_object_get(root, "results");
  json_decref(root);
  return is;
}

// Each line ends in a count. So may a macro, and the first line of a plan or a suppression file.
static bool is_folded_stacks(const char *text) {
  if (*text == '#' || text_starts_with(text, "version "))
    return false;
  for (const char *end; (end = strchr(text, '\n')); text = end + 1) {
    const char *space = memrchr(text, ' ', (size_t)(end - text));
    if (!space || space + 1 == end || space + 1 + strspn(space + 1, "0123456789") != end)
      return false;
  }
  return !*text;
}

// Assembly from clang starts otherwise, so `--dump-ir a.ll b.ll` spares an a.ll meant as an input.
static bool is_module(const char *text) {
  return text_starts_with(text, "target datalayout") ||
         text_starts_with(text, "; ModuleID = 'the result of --passes'") ||
         text_starts_with(text, "BC\xC0\xDE");
}

static bool is_configuration(const char *text) { return text_starts_with(text, TUNE_SIGNATURE); }

static bool is_input(const struct settings *settings, const char *option, const char *path) {
  bool is = settings->config && file_is_same(path, settings->config);
  VECTOR_EACH (input, settings->operands)
    is |= file_is_same(path, *input);
  VECTOR_EACH (word, settings->given) {
    const char *equals = strchr(*word, '=');
    is |= equals && !text_starts_with(*word, option) && file_is_same(path, equals + 1);
  }
  return is;
}

static bool refuse(const char *option, const char *path, const char *what, struct error *error) {
  return fail(error, "%s would overwrite %s, which is %s; give it another name", option, path,
              what);
}

bool output_check(const struct settings *settings, const char *option, const char *path,
                  struct error *error) {
  if (file_is_regular(path) && is_input(settings, option, path))
    return refuse(option, path, "an input", error);
  if (folder_owns(path))
    return refuse(option, path, "part of a run", error);
  return !(source_language_of(path) || file_has_suffix(path, ".h")) ||
         refuse(option, path, "the name of a source", error);
}

// As /dev/stdout is, when the shell has sent that to a log.
static bool is_standard_stream(const char *path) {
  struct stat file, stream;
  for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
    if (stat(path, &file) == 0 && fstat(descriptor, &stream) == 0 && file.st_dev == stream.st_dev &&
        file.st_ino == stream.st_ino)
      return true;
  return false;
}

static bool check_file(const struct settings *settings, const char *option, const char *path,
                       bool (*is_its_kind)(const char *text), struct error *error) {
  if (!path)
    return true;
  if (!output_check(settings, option, path, error))
    return false;
  if (!file_is_regular(path) || is_standard_stream(path))
    return true;
  byte_vector contents = {0};
  bool is_replaceable =
      file_read(path, &contents, error) &&
      (!contents.count || (*contents.at && is_its_kind((const char *)contents.at)) ||
       refuse(option, path, "not a file that it writes", error));
  VECTOR_FREE(contents);
  return is_replaceable;
}

// --out needs a folder that is empty or its own, and --gcov writes only .gcda files.
bool outputs_check(enum command command, const struct settings *settings, struct error *error) {
  return check_file(settings, "--json", settings->json, is_replay_results, error) &&
         check_file(settings, "--folded", settings->folded, is_folded_stacks, error) &&
         check_file(settings, "--dump-ir", settings->dump_ir, is_module, error) &&
         (command != COMMAND_TUNE || // it has a default
          check_file(settings, "--save", settings->save, is_configuration, error)) &&
         (!settings->out || !folder_owns(settings->out) ||
          refuse("--out", settings->out, "part of a run", error)) &&
         (!settings->gcov || !folder_owns(settings->gcov) ||
          refuse("--gcov", settings->gcov, "part of a run", error));
}
