// Compiles the run's inputs with clang, against the replay library.
#include "cli/replay/build.h"

#include "base/file.h"
#include "base/names.h"
#include "base/text.h"
#include "cli/machine.h"
#include "cli/replay/driven_build.h"
#include "cli/replay/native.h"
#include "driver/tables.h"
#include "front/native/embedded.h"
#include "protocol.h"

#include <elf.h>
#include <string.h>

static const struct {
  const char *tool, *sanitizers, *flag;
} kinds[BUILD_COUNT] = {
    [BUILD_PLAIN] = {"a plain build", NULL, NULL},
    [BUILD_ADDRESS] = {"AddressSanitizer", "address", NULL},
    [BUILD_UNDEFINED] = {"UndefinedBehaviorSanitizer",
                         "signed-integer-overflow,integer-divide-by-zero,shift,unreachable,"
                         "array-bounds,function,vla-bound,builtin",
                         NULL},
    [BUILD_MEMORY] = {"MemorySanitizer", "memory", "-fno-sanitize-memory-param-retval"},
    [BUILD_MEMORY_EAGER] = {"MemorySanitizer", "memory", NULL},
    [BUILD_CHOSEN] = {"the chosen sanitizers", NULL, "-fno-sanitize-memory-param-retval"},
};

struct command_line {
  string_vector words;
  struct names names; // holds the words that were made up
};

const char *build_tool_name(enum build_kind kind) { return kinds[kind].tool; }

bool input_is_source(const char *path) {
  return file_has_suffix(path, ".c") || file_has_suffix(path, ".i");
}

bool setup_has_bitcode(const struct run_setup *setup) {
  for (size_t i = 0; i < setup->inputs.count; i++)
    if (!input_is_source(setup->inputs.at[i]))
      return true;
  return false;
}

bool setup_is_optimised(const struct run_setup *setup) {
  for (size_t i = setup->compiler_flags.count; i--;)
    if (text_starts_with(setup->compiler_flags.at[i], "-O"))
      return strcmp(setup->compiler_flags.at[i], "-O0") != 0;
  return false;
}

#define ADD(line, ...) add_words(line, (const char *const[]){__VA_ARGS__, NULL})

// Stops at the first NULL.
static void add_words(struct command_line *line, const char *const *words) {
  for (; *words; words++)
    VECTOR_PUSH(line->words, *words);
}

// Takes over an allocated word, and returns a copy that lasts as long as the line.
static const char *keep(struct command_line *line, char *word) {
  const char *kept = names_intern(&line->names, word);
  free(word);
  return kept;
}

static void free_line(struct command_line *line) {
  VECTOR_FREE(line->words);
  names_free(&line->names);
}

static bool run_tool(const struct builder *builder, struct command_line *line,
                     struct error *error) {
  VECTOR_PUSH(line->words, NULL);
  const char *directory = builder->setup->directory;
  struct process_options options = {.arguments = line->words.at,
                                    .directory = file_is_folder(directory) ? directory : NULL,
                                    .stop = builder->sandbox->stop};
  struct process_result result;
  if (!process_run(&options, &result, error))
    return false;
  process_result_free(&result);
  return result.exit_status == 0 || fail(error, "the program cannot be built natively");
}

// Sanitizers instrument only functions that carry their attribute, which the compiler adds to C but
// not to bitcode. Returns the file to compile, or NULL.
static const char *mark_bitcode(const struct builder *builder, struct command_line *compile,
                                const char *input, const char *sanitizers, struct error *error) {
  const char *attribute = !sanitizers                     ? NULL
                          : strstr(sanitizers, "address") ? "-force-attribute=sanitize_address"
                          : strstr(sanitizers, "memory")  ? "-force-attribute=sanitize_memory"
                                                          : NULL;
  if (!attribute)
    return input;
  const char *marked =
      keep(compile, xformat("%s/%zu.bc", builder->sandbox->scratch, compile->words.count));
  struct command_line line = {0};
  ADD(&line, keep(&line, machine_llvm_tool("opt")), "-passes=forceattrs", attribute, input, "-o",
      marked);
  bool ran = run_tool(builder, &line, error);
  free_line(&line);
  return ran ? marked : NULL;
}

// Joins the modules that `tine cc` left in a program into the file `joined`, and has the compiler
// link the shared libraries that the program needs.
static bool unpack_program(const struct builder *builder, struct command_line *compile,
                           struct span program, const char *joined, struct error *error) {
  span_vector modules = {0};
  string_vector needed = {0}, wrapped = {0};
  embedded_find_wrapped(program, &wrapped);
  bool unpacked = (embedded_find(program, &modules) && modules.count && !wrapped.count) ||
                  fail(error, "the program cannot be built again from its bitcode");
  struct command_line line = {0};
  ADD(&line, keep(&line, machine_llvm_tool("llvm-link")), "--suppress-warnings", "-o", joined);
  for (size_t i = 0; unpacked && i < modules.count; i++) {
    const char *path = keep(&line, xformat("%s.%zu", joined, i));
    unpacked = file_write(path, modules.at[i].at, modules.at[i].count, error);
    ADD(&line, path);
  }
  unpacked = unpacked && run_tool(builder, &line, error);
  elf_find_dynamic_strings(program, DT_NEEDED, &needed);
  ADD(compile, "-L", builder->sandbox->folder); // the project's own were copied there
  VECTOR_EACH (library, needed)
    if (!text_starts_with(*library, "libc.so") && !text_starts_with(*library, "ld-"))
      ADD(compile, keep(compile, xformat("-l:%s", *library)));
  free_line(&line);
  VECTOR_FREE(modules);
  VECTOR_FREE(needed);
  VECTOR_FREE(wrapped);
  return unpacked;
}

// An optimised program may lack the definition of an inline function whose every call was inlined.
static bool define_inline_functions(const struct builder *builder, const char *bitcode,
                                    struct error *error) {
  struct command_line line = {0};
  ADD(&line, keep(&line, machine_llvm_tool("opt")), "-passes=elim-avail-extern",
      "-avail-extern-to-local", bitcode, "-o", bitcode);
  bool ran = run_tool(builder, &line, error);
  free_line(&line);
  return ran;
}

// Returns the bitcode of a linked program, or NULL.
static const char *program_bitcode(const struct builder *builder, struct command_line *compile,
                                   const char *program, struct error *error) {
  const char *joined = keep(compile, file_join(builder->sandbox->scratch, "program.bc"));
  byte_vector contents = {0};
  bool unpacked =
      file_read(program, &contents, error) &&
      unpack_program(builder, compile, (struct span){contents.at, contents.count}, joined, error) &&
      define_inline_functions(builder, joined, error);
  VECTOR_FREE(contents);
  return unpacked ? joined : NULL;
}

static bool add_inputs(const struct builder *builder, struct command_line *line,
                       const char *sanitizers, struct error *error) {
  for (size_t i = 0; i < builder->setup->inputs.count; i++) {
    const char *input = builder->setup->inputs.at[i];
    if (!file_exists(input))
      return fail(error, "%s is gone; give a program built from it with --native", input);
    if (file_has_suffix(input, ".json"))
      return fail(error, "replay does not build from %s; name the program with --native", input);
    if (input == native_of_run(builder->setup)) {
      input = program_bitcode(builder, line, input, error);
    } else if (input_is_source(input) || native_is_compiled(input)) {
      ADD(line, input);
      continue;
    }
    const char *marked = !input ? NULL : mark_bitcode(builder, line, input, sanitizers, error);
    if (!marked)
      return false;
    ADD(line, "-x", "ir", marked, "-x", "none");
  }
  return true;
}

// The engine ran such a program unoptimised, whatever its flags.
static bool add_driven(const struct builder *builder, struct command_line *line,
                       const char *sanitizers, const char *flag, struct error *error) {
  const char *path = keep(line, file_join(builder->sandbox->scratch, "driven.bc"));
  const char *const flags[] = {"-w",
                               "-fno-pie",
                               sanitizers ? keep(line, xformat("-fsanitize=%s", sanitizers)) : NULL,
                               "-fsanitize-recover=all",
                               "-fno-omit-frame-pointer",
                               flag,
                               NULL};
  VECTOR_EACH (option, builder->setup->driver_options)
    if (text_starts_with(*option, "--function=") || strcmp(*option, "--diff") == 0) {
      ADD(line, "-Wl,--wrap=main,--defsym=__wrap_main=" DRIVER_PREFIX "main");
      break;
    }
  ADD(line, "-O0", "-x", "ir", path, "-x", "none");
  return driven_write_bitcode(builder, sanitizers, flags, path, error);
}

static void add_native_libraries(const struct builder *builder, struct command_line *line) {
  VECTOR_EACH (path, builder->setup->native_libraries) {
    const char *name = keep(line, native_library_name(*path));
    ADD(line, "-L", builder->sandbox->folder, keep(line, xformat("-l:%s", name)));
  }
}

// Sanitizers do not watch what _FORTIFY_SOURCE calls instead of these, which takes one more
// argument.
static void unfortify(struct command_line *line) {
  static const char *const watched[] = {"memcpy", "memmove", "memset",  "strcpy", "strncpy",
                                        "strcat", "strncat", "read",    "pread",  "getcwd",
                                        "wcscat", "wcsncat", "readlink"};
  for (size_t i = 0; i < COUNT_OF(watched); i++)
    ADD(line, keep(line, xformat("-Wl,--defsym=__%s_chk=%s", watched[i], watched[i])));
}

static bool compile(const struct builder *builder, struct build build, const char *name,
                    struct error *error) {
  const struct run_setup *setup = builder->setup;
  const char *sanitizers =
      build.kind == BUILD_CHOSEN ? builder->chosen_sanitizers : kinds[build.kind].sanitizers;
  bool narrow = setup->pointer_bytes == 4;
  struct command_line line = {0};
  ADD(&line, machine_compiler(), "-g", narrow ? "-m32" : "-m64", "-I",
      keep(&line, machine_resource("include")));
  // The engine rounds each result to its type, as SSE does and the x87 does not.
  ADD(&line, "-msse2", "-mfpmath=sse");
  for (size_t i = 0; i < setup->compiler_flags.count; i++)
    ADD(&line, setup->compiler_flags.at[i]);
  ADD(&line, "-Wno-everything", build.unoptimised ? "-O0" : NULL);
  // A finding that lets its path go on may lie before the one to confirm, so reports are not fatal.
  if (sanitizers)
    ADD(&line, keep(&line, xformat("-fsanitize=%s", sanitizers)), "-fsanitize-recover=all",
        "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls", kinds[build.kind].flag);
  if (build.kind == BUILD_ADDRESS)
    unfortify(&line);
  if (setup->entry && strcmp(setup->entry, "main") != 0)
    ADD(&line, keep(&line, xformat("-Wl,--wrap=main,--defsym=__wrap_main=%s", setup->entry)));
  if (setup->replaces_reach_error)
    ADD(&line, "-Wl,--undefined=tine_replay_reach_error", REPLAY_REACH_ERROR);
  bool built = setup->driver_options.count
                   ? add_driven(builder, &line, sanitizers, kinds[build.kind].flag, error)
                   : add_inputs(builder, &line, sanitizers, error);
  add_native_libraries(builder, &line);
  const char *library = narrow ? "runtime/libtine-replay-i386.a" : "libtine-replay.a";
  // The engine lets a program name what it never defines, on paths that do not use it.
  ADD(&line, keep(&line, machine_resource(library)), "-lm", "-fno-pie", "-no-pie", (REPLAY_WRAP),
      REPLAY_LINK_START, "-Wl,--unresolved-symbols=ignore-all", "-Wl,--as-needed", "-latomic", "-o",
      keep(&line, file_join(builder->sandbox->folder, name)));
  built = built && run_tool(builder, &line, error);
  free_line(&line);
  return built;
}

const char *builder_program(struct builder *builder, struct build build, struct error *error) {
  char **program = &builder->programs[build.kind][build.unoptimised];
  if (*program)
    return *program;
  char *name = xformat("program-%d-%d", build.kind, build.unoptimised);
  if (compile(builder, build, name, error))
    return *program = name;
  free(name);
  return NULL;
}

void builder_free(struct builder *builder) {
  for (size_t kind = 0; kind < BUILD_COUNT; kind++) {
    free(builder->programs[kind][false]);
    free(builder->programs[kind][true]);
  }
}
