// Runs clang for `tine run`.
#include "front/compiler/compile.h"

#include "base/process.h"
#include "front/compiler/flags.h"

#include <string.h>

static void add_flags(struct words *line, const string_vector *flags) {
  VECTOR_EACH (flag, *flags) {
    words_add(line, *flag);
    if (strcmp(*flag, "-m32") == 0)
      words_add_all(line, flags_32_bit);
  }
}

bool compile_source(const struct front_options *options, const char *path,
                    const struct database_entry *entry, byte_vector *bitcode, struct error *error) {
  struct words line = {0};
  WORDS_ADD(&line, options->compiler, "-c", "-emit-llvm", "-o", "-",
            "-Wno-unused-command-line-argument");
  words_add_all(&line, flags_lenient);
  // Ours comes first, so that an installed copy of KLEE's header cannot stand in for it.
  WORDS_ADD(&line, "-I", options->include_folder);
  if (entry)
    add_flags(&line, &entry->request.flags);
  add_flags(&line, &options->compiler_flags);
  words_add_all(&line, flags_for_engine);
  // Warnings are for the build itself to show, and its checks are the engine's to make.
  if (entry)
    WORDS_ADD(&line, "-Xclang", "-disable-llvm-passes", "-w", "-fno-sanitize=all");
  // Even after "--", clang would take such a name for an option.
  const char *file = entry ? entry->file : path;
  char *operand = xformat("%s%s", *file == '-' ? "./" : "", file);
  WORDS_ADD(&line, "--", operand);
  free(operand);
  VECTOR_PUSH(line.list, NULL);

  struct process_options process = {.arguments = line.list.at,
                                    .directory = entry ? entry->directory : options->directory,
                                    .capture_output = true,
                                    .stop = options->stop};
  struct process_result result = {0};
  bool ok = process_run(&process, &result, error);
  if (ok && result.signal)
    ok = fail(error, "cannot compile %s: the compiler was ended by signal %d", path, result.signal);
  else if (ok && result.exit_status)
    ok = fail(error, "%s does not compile", path);
  VECTOR_FREE(*bitcode);
  *bitcode = result.output;
  result.output = (byte_vector){0};
  process_result_free(&result);
  words_free(&line);
  return ok;
}
