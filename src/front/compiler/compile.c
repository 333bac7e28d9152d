// Runs clang for `tine run`.
#include "front/compiler/compile.h"

#include "base/process.h"
#include "front/compiler/flags.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void add_flags(struct words *line, const string_vector *flags) {
  VECTOR_EACH (flag, *flags) {
    words_add(line, *flag);
    if (strcmp(*flag, "-m32") == 0)
      words_add_all(line, flags_32_bit);
  }
}

static void write_command(struct words *line, const struct front_options *options,
                          const struct database_entry *entry) {
  WORDS_ADD(line, options->compiler, "-c", "-emit-llvm", "-o", "-",
            "-Wno-unused-command-line-argument");
  const char *terminal = getenv("TERM"); // its messages come through us, so it cannot tell
  if (isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !getenv("NO_COLOR"))
    words_add(line, "-fcolor-diagnostics");
  words_add_all(line, flags_lenient);
  // Ours comes first, so that an installed copy of KLEE's header cannot stand in for it.
  WORDS_ADD(line, "-I", options->include_folder);
  if (entry)
    add_flags(line, &entry->request.flags);
  add_flags(line, &options->compiler_flags);
  words_add_all(line, flags_for_engine);
  // Warnings are for the build itself to show, and its checks are the engine's to make.
  if (entry)
    WORDS_ADD(line, "-Xclang", "-disable-llvm-passes", "-w", "-fno-sanitize=all");
}

// Clang computes with constants itself, and of an overflow there only its warning is left.
static bool has_folded_overflow(const struct words *line, const byte_vector *messages) {
  VECTOR_EACH (word, line->list)
    if (FLAG_IS(*word, "-fwrapv", "-fno-strict-overflow", "-ftrapv*"))
      return false;
  return strstr((const char *)messages->at, "-Winteger-overflow]");
}

static bool run_compiler(struct words *line, const char *operand, struct process_options process,
                         struct process_result *result, struct error *error) {
  size_t count = line->list.count;
  WORDS_ADD(line, "--", operand);
  VECTOR_PUSH(line->list, NULL);
  process.arguments = line->list.at;
  process_result_free(result);
  bool started = process_run(&process, result, error);
  line->list.count = count;
  return started;
}

// -ftrapv also checks atomics, which may wrap; traps outright in abs; and miscompiles wide
// integers.
static bool traps_fit(struct words *line, const char *operand, struct process_options process) {
  size_t count = line->list.count;
  WORDS_ADD(line, "-S", "-Xclang", "-disable-llvm-passes");
  struct process_result result = {0};
  bool fit =
      run_compiler(line, operand, process, &result, &(struct error){""}) && !result.exit_status;
  line->list.count = count;
  const char *text = (const char *)result.output.at;
  fit = fit && !strstr(text, "cmpxchg") && !strstr(text, "@__atomic_compare_exchange") &&
        !strstr(text, "@llvm.ubsantrap");
  static const char intrinsic[] = ".with.overflow.i";
  while (fit && (text = strstr(text, intrinsic))) {
    text += strlen(intrinsic);
    fit = strtoul(text, NULL, 10) <= 64;
  }
  process_result_free(&result);
  return fit;
}

bool compile_source(const struct front_options *options, const char *path,
                    const struct database_entry *entry, byte_vector *bitcode, struct error *error) {
  struct words line = {0};
  write_command(&line, options, entry);
  // Even after "--", clang would take such a name for an option or a response file.
  const char *file = entry ? entry->file : path;
  char *operand = xformat("%s%s", *file == '-' || *file == '@' ? "./" : "", file);
  struct process_options process = {.directory = entry ? entry->directory : options->directory,
                                    .capture_output = true,
                                    .capture_errors = true,
                                    .stop = options->stop};
  struct process_result result = {0};
  bool ok = run_compiler(&line, operand, process, &result, error);
  if (ok)
    fwrite(result.errors.at, 1, result.errors.count, stderr);
  if (ok && !result.exit_status && has_folded_overflow(&line, &result.errors)) {
    WORDS_ADD(&line, "-ftrapv", "-ftrapv-handler=" FLAGS_OVERFLOW_HANDLER);
    if (traps_fit(&line, operand, process))
      ok = run_compiler(&line, operand, process, &result, error);
  }
  if (ok && result.signal)
    ok = fail(error, "cannot compile %s: the compiler was ended by signal %d", path, result.signal);
  else if (ok && result.exit_status)
    ok = fail(error, "%s does not compile", path);
  VECTOR_FREE(*bitcode);
  *bitcode = result.output;
  result.output = (byte_vector){0};
  process_result_free(&result);
  free(operand);
  words_free(&line);
  return ok;
}
