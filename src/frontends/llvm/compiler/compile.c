// Runs clang for `tine run`.
#include "frontends/llvm/compiler/compile.h"

#include "base/system/process.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/compiler/foreign.h"
#include "frontends/llvm/compiler/included.h"
#include "frontends/llvm/firmware/target.h"

#include <glob.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// Their handlers take no descriptions, which makes them quicker to compile.
#define MINIMAL_CHECKS "-fsanitize-minimal-runtime"

static void add_flags(struct words *line, const string_vector *flags,
                      enum source_language language) {
  VECTOR_EACH (flag, *flags) {
    if (flag_suits(*flag, language))
      words_add(line, *flag);
    if (strcmp(*flag, "-m32") == 0)
      words_add_all(line, flags_32_bit);
  }
}

static void add_listed_flags(struct words *line, const struct database_entry *entry, bool as_x86,
                             enum source_language language) {
  const string_vector *flags = &entry->request.flags;
  string_vector kept = {0};
  for (size_t i = 0; i < flags->count;) {
    bool is_kept = !entry->foreign_word || foreign_flag_is_kept(flags->at[i], as_x86);
    for (size_t end = min_u64(i + 1 + flag_takes_value(flags->at[i]), flags->count); i < end; i++)
      if (is_kept)
        VECTOR_PUSH(kept, flags->at[i]);
  }
  add_flags(line, &kept, language);
  VECTOR_FREE(kept);
}

static void add_system_folder(struct words *line, const char *pattern) {
  glob_t found;
  if (glob(pattern, 0, NULL, &found) == 0)
    WORDS_ADD(line, "-isystem", found.gl_pathv[found.gl_pathc - 1]);
  globfree(&found);
}

// The C library is Tine's own, so its headers come before any that the flags name for the system.
static void add_target(struct words *line, const struct front_options *options,
                       const struct foreign_target *target, enum source_language language) {
  WORDS_ADD(line, "-target", target->triple, "-nostdlibinc");
  if (target->has_short_enums)
    words_add(line, "-fshort-enums");
  if (language == SOURCE_CXX) {
    WORDS_ADD(line, "-nostdinc++", "-fno-threadsafe-statics");
    add_system_folder(line, "/usr/include/c++/*");
    add_system_folder(line, "/usr/include/x86_64-linux-gnu/c++/*");
  }
  char *headers = xformat("%s/firmware", options->runtime_folder);
  WORDS_ADD(line, "-isystem", headers);
  free(headers);
}

static struct foreign_target target_of(const struct front_options *options,
                                       const struct database_entry *entry) {
  return foreign_target(entry && !options->as_x86 ? &entry->request : NULL,
                        &options->compiler_flags);
}

// The last -x decides, and else the suffix.
static enum source_language language_of(const struct front_options *options, const char *path,
                                        const struct database_entry *entry) {
  const string_vector *lists[] = {entry ? &entry->request.flags : &options->compiler_flags,
                                  &options->compiler_flags};
  const char *named = "none";
  for (size_t list = 0; list < COUNT_OF(lists); list++)
    for (size_t i = 0; i < lists[list]->count; i++)
      if (FLAG_IS(lists[list]->at[i], "-x*"))
        named = lists[list]->at[i][2] || i + 1 == lists[list]->count ? lists[list]->at[i] + 2
                                                                     : lists[list]->at[i + 1];
  return FLAG_IS(named, "c++*")   ? SOURCE_CXX
         : FLAG_IS(named, "none") ? source_language_of(path)
                                  : SOURCE_C;
}

static void write_command(struct words *line, const struct front_options *options,
                          const struct database_entry *entry, enum source_language language) {
  WORDS_ADD(line, options->compiler, "-c", "-emit-llvm", "-o", "-",
            "-Wno-unused-command-line-argument");
  const char *terminal = getenv("TERM"); // its messages come through us, so it cannot tell
  if (isatty(STDERR_FILENO) && terminal && strcmp(terminal, "dumb") != 0 && !getenv("NO_COLOR"))
    words_add(line, "-fcolor-diagnostics");
  words_add_all(line, flags_lenient);
  // Ours comes first, so that an installed copy of KLEE's header cannot stand in for it.
  WORDS_ADD(line, "-I", options->include_folder);
  struct foreign_target target = target_of(options, entry);
  if (*target.triple)
    add_target(line, options, &target, language);
  if (entry)
    add_listed_flags(line, entry, options->as_x86, language);
  add_flags(line, &options->compiler_flags, language);
  words_add(line, flag_for_language(language));
  words_add_all(line, flags_for_engine);
  // Warnings are for the build itself to show.
  if (entry)
    WORDS_ADD(line, "-Xclang", "-disable-llvm-passes", "-w");
}

static bool overflow_is_defined(const struct words *line) {
  bool is_defined = false;
  VECTOR_EACH (word, line->list)
    if (FLAG_IS(*word, "-fwrapv", "-fno-strict-overflow", "-ftrapv*", "-fno-wrapv",
                "-fstrict-overflow"))
      is_defined = !FLAG_IS(*word, "-fno-wrapv", "-fstrict-overflow");
  return is_defined;
}

static bool optimises(const struct words *line) {
  bool is_on = false;
  VECTOR_EACH (word, line->list)
    if (FLAG_IS(*word, "-O*", "-disable-llvm-passes"))
      is_on = !FLAG_IS(*word, "-O0", "-disable-llvm-passes");
  return is_on;
}

static bool has_rtti(const struct words *line) {
  bool is_on = true;
  VECTOR_EACH (word, line->list)
    if (FLAG_IS(*word, "-frtti", "-fno-rtti"))
      is_on = FLAG_IS(*word, "-frtti");
  return is_on;
}

// Ends the line with the flags that ask for the checks that become marks, in place of its own
// sanitizers.
static void add_marking(struct words *line, const struct front_options *options, bool is_foreign,
                        enum source_language language) {
  WORDS_ADD(line, "-fno-sanitize=all",
            "-fsanitize=shift,integer-divide-by-zero,float-cast-overflow,vla-bound,array-bounds");
  if (!overflow_is_defined(line))
    words_add(line, "-fsanitize=signed-integer-overflow,pointer-overflow");
  words_add_all(line, flags_marking);
  if (language != SOURCE_CXX) {
    words_add(line, MINIMAL_CHECKS);
    return;
  }
  char *unchecked = xformat("-fsanitize-ignorelist=%s/system-headers.txt", options->runtime_folder);
  WORDS_ADD(line, unchecked, has_rtti(line) && !is_foreign ? "-fsanitize=vptr" : NULL);
  free(unchecked);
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

bool compile_source(const struct front_options *options, const char *path,
                    const struct database_entry *entry, struct compiled *compiled,
                    struct error *error) {
  struct foreign_target target = target_of(options, entry);
  const char *word = entry && !options->as_x86 ? entry->foreign_word : NULL;
  if (*target.triple ? target_processor(target.triple) == PROCESSOR_OTHER : word != NULL)
    return fail(error,
                "%s is compiled for another processor ('%s') than x86, ARM, AArch64 or RISC-V, so "
                "types and alignment may differ; to analyse it as x86 anyway, %s, and -m32 if its "
                "pointers have 32 bits",
                path, word ? word : target.triple, word ? "add --as-x86" : "leave that flag out");
  struct words line = {0};
  enum source_language language = language_of(options, path, entry);
  write_command(&line, options, entry, language);
  compiled->has_templates = language == SOURCE_CXX && !optimises(&line);
  compiled->needs_marks =
      !optimises(&line) && !options->keeps_klee_checks && !options->keeps_sanitizers;
  if (compiled->needs_marks)
    add_marking(&line, options, *target.triple, language);
  else if (!options->keeps_sanitizers)
    words_add(&line, "-fno-sanitize=all");
  // Even after "--", clang would take such a name for an option or a response file.
  const char *file = entry ? entry->file : path;
  char *operand = xformat("%s%s", *file == '-' || *file == '@' ? "./" : "", file);
  struct process_options process = {.directory = entry ? entry->directory : options->directory,
                                    .capture_output = true,
                                    .capture_errors = true,
                                    .stop = options->stop};
  struct process_result result = {0};
  int included = included_request(options, &line);
  bool ok = run_compiler(&line, operand, process, &result, error);
  if (ok)
    fwrite(result.errors.at, 1, result.errors.count, stderr);
  // Of an overflow among constants an optimiser leaves only clang's warning, or a check.
  if (ok && !result.exit_status && optimises(&line) && !overflow_is_defined(&line) &&
      strstr((const char *)result.errors.at, "-Winteger-overflow]")) {
    WORDS_ADD(&line, "-fsanitize=signed-integer-overflow", MINIMAL_CHECKS);
    words_add_all(&line, flags_marking);
    ok = run_compiler(&line, operand, process, &result, error);
  }
  included_collect(options, entry, included);
  if (ok && result.signal)
    ok = fail(error, "cannot compile %s: the compiler was ended by signal %d", path, result.signal);
  else if (ok && result.exit_status)
    ok = fail(error, "%s does not compile", path);
  compiled->bitcode = result.output;
  result.output = (byte_vector){0};
  process_result_free(&result);
  free(operand);
  words_free(&line);
  return ok;
}
