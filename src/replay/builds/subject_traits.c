#include "replay/builds/subject_traits.h"

#include "base/system/file.h"
#include "base/text.h"
#include "frontends/llvm/compiler/flags.h"
#include "replay/native.h"

#include <string.h>

bool input_is_source(const char *path) {
  return source_language_of(path) == SOURCE_C || source_language_of(path) == SOURCE_CXX;
}

bool setup_has_language(const struct run_setup *setup, enum source_language language) {
  VECTOR_EACH (input, setup->inputs)
    if (source_language_of(*input) == language)
      return true;
  return false;
}

// One command cannot give each language its own flags.
bool setup_mixes_languages(const struct run_setup *setup) {
  return setup_has_language(setup, SOURCE_C) && setup_has_language(setup, SOURCE_CXX);
}

static bool names_input(const struct run_setup *setup, const char *word, const char *input) {
  char *path = file_join(setup->directory, word);
  bool same = strcmp(path, input) == 0;
  free(path);
  return same;
}

// An input is recorded as the directory joined with what was typed, or as it was if that was
// absolute.
const char *setup_input_as_typed(const struct run_setup *setup, size_t index) {
  const char *input = setup->inputs.at[index];
  if (!file_is_folder(setup->directory))
    return input;
  VECTOR_EACH (word, setup->command)
    if (names_input(setup, *word, input))
      return *word;
  // A run that cannot be resumed keeps no command. It has the first input as argv[0].
  bool is_relative = setup->arguments.count && setup->arguments.at[0][0] != '/';
  if (!is_relative || !text_starts_with(input, setup->directory))
    return input;
  const char *rest = input + strlen(setup->directory);
  rest += *rest == '/';
  return names_input(setup, rest, input) ? rest : input;
}

bool setup_has_input(const struct run_setup *setup, const char *const *patterns) {
  VECTOR_EACH (input, setup->inputs)
    if (flag_matches(*input, patterns))
      return true;
  return false;
}

bool setup_has_bitcode(const struct run_setup *setup) {
  VECTOR_EACH (input, setup->inputs)
    if (!input_is_source(*input) && !native_is_machine_code(*input))
      return true;
  return false;
}

bool setup_compiles_c(const struct run_setup *setup) {
  return !setup_has_bitcode(setup) && !setup_mixes_languages(setup) && !setup->driver_options.count;
}

bool setup_is_optimised(const struct run_setup *setup) {
  for (size_t i = setup->compiler_flags.count; i--;)
    if (text_starts_with(setup->compiler_flags.at[i], "-O"))
      return strcmp(setup->compiler_flags.at[i], "-O0") != 0;
  return false;
}

bool setup_silences(const struct run_setup *setup, enum finding_kind kind) {
  return finding_set_has(setup->unchecked, kind) || finding_set_has(setup->suppressed, kind);
}

bool run_has_kind(const struct stored_run *run, enum finding_kind kind) {
  VECTOR_EACH (finding, run->findings)
    if (finding->record.kind == kind)
      return true;
  return false;
}

const char *finding_library_call(const struct finding_record *finding) {
  const char *function = NULL;
  for (size_t depth = 0; depth < finding->stack_count && finding->stack[depth].in_runtime; depth++)
    function = finding->stack[depth].place.function;
  return finding->kind == FINDING_MEMORY_LEAK ? NULL : function;
}
