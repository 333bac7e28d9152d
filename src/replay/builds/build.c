// Compiles the run's inputs with clang, against the replay library.
#include "replay/builds/build.h"

#include "base/names.h"
#include "base/system/file.h"
#include "base/text.h"
#include "command/machine.h"
#include "driver/tables.h"
#include "frontends/elf/elf.h"
#include "frontends/llvm/compiler/flags.h"
#include "protocol.h"
#include "replay/builds/loaded_build.h"
#include "replay/native.h"

#include <elf.h>
#include <string.h>

// Unset bits are reported where the engine reports them, and not at each call.
#define ONLY_AT_USES "-fno-sanitize-memory-param-retval"

static const struct {
  const char *tool, *sanitizers, *flag;
  enum inserted_checks inserted;
} kinds[BUILD_COUNT] = {
    [BUILD_PLAIN] = {"a plain build", NULL, NULL, INSERT_NOTHING},
    // The flag makes a frame that is too large overflow even if nothing touches it.
    [BUILD_ADDRESS] = {"AddressSanitizer", "address", "-fstack-clash-protection", INSERT_NOTHING},
    [BUILD_UNDEFINED] = {"UndefinedBehaviorSanitizer",
                         "signed-integer-overflow,integer-divide-by-zero,shift,unreachable,"
                         "array-bounds,function,vla-bound,builtin,alignment,float-cast-overflow,"
                         "pointer-overflow,bool,nonnull-attribute,returns-nonnull-attribute",
                         NULL, INSERT_NOTHING},
    [BUILD_MEMORY] = {"MemorySanitizer", "memory", ONLY_AT_USES, INSERT_NOTHING},
    [BUILD_MEMORY_EAGER] = {"MemorySanitizer", "memory", NULL, INSERT_NOTHING},
    [BUILD_THREAD] = {"ThreadSanitizer", "thread", NULL, INSERT_NOTHING},
    // UBSan's runtime prints the stacks.
    [BUILD_CHECKED] = {"a native check", NULL, "-fsanitize=unreachable", INSERT_OPERATION_CHECKS},
    [BUILD_ADDRESS_PROBED] = {"AddressSanitizer", "address", NULL, INSERT_PROBES},
    [BUILD_MEMORY_PROBED] = {"MemorySanitizer", "memory", ONLY_AT_USES, INSERT_PROBES},
    [BUILD_VARIED_STATUS] = {"a plain build", NULL, REPLAY_WRAP_STATUS, INSERT_NOTHING},
    [BUILD_CHOSEN] = {"the chosen sanitizers", NULL, ONLY_AT_USES, INSERT_NOTHING},
};

struct command_line {
  string_vector words;
  struct names names; // holds the words that were made up
};

const char *build_tool_name(enum build_kind kind) { return kinds[kind].tool; }

bool build_has_32_bits(enum build_kind kind) {
  return !kinds[kind].sanitizers || !FLAG_IS(kinds[kind].sanitizers, "memory", "thread");
}

bool build_tracks_unset_bits(enum build_kind kind) {
  return kinds[kind].sanitizers && FLAG_IS(kinds[kind].sanitizers, "memory");
}

bool build_probes_calls(enum build_kind kind) { return kinds[kind].inserted == INSERT_PROBES; }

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
  const char *directory = builder->run->setup.directory;
  struct process_options options = {.arguments = line->words.at,
                                    .directory = file_is_folder(directory) ? directory : NULL,
                                    .stop = builder->sandbox->stop};
  struct process_result result;
  if (!process_run(&options, &result, error))
    return false;
  process_result_free(&result);
  return result.exit_status == 0 || fail(error, "the program cannot be built natively");
}

static bool check_inputs(const struct run_setup *setup, struct error *error) {
  VECTOR_EACH (input, setup->inputs)
    if (!file_exists(*input))
      return fail(error, "%s is gone; give a program built from it with --native", *input);
  return true;
}

// Whether the compiler can be given the inputs as they are. Otherwise it gets the modules that the
// engine loads, since what is compiled already cannot gain a sanitizer or lose one.
static bool takes_inputs(const struct run_setup *setup, enum build_kind kind) {
  if (setup->driver_options.count || kinds[kind].inserted || native_of_run(setup) ||
      setup_mixes_languages(setup))
    return false;
  VECTOR_EACH (input, setup->inputs)
    if (!input_is_source(*input) && !native_is_machine_code(*input) &&
        (kind != BUILD_PLAIN || !native_is_compiled(*input) || native_is_sanitized(*input)))
      return false;
  return true;
}

static void add_inputs(const struct run_setup *setup, struct command_line *line) {
  for (size_t i = 0; i < setup->inputs.count; i++) {
    const char *input = setup_input_as_typed(setup, i);
    if (!native_is_machine_code(setup->inputs.at[i]))
      ADD(line, *input == '-' || *input == '@' ? keep(line, xformat("./%s", input)) : input);
  }
}

// The shared libraries that a linked input needs. Those that have bitcode are in the program
// already.
static void add_needed_libraries(const struct builder *builder, struct command_line *line,
                                 const char *input) {
  byte_vector contents = {0};
  string_vector needed = {0};
  if (native_is_compiled(input) && file_read(input, &contents, &(struct error){""}) &&
      elf_kind_of((struct span){contents.at, contents.count}))
    elf_find_dynamic_strings((struct span){contents.at, contents.count}, DT_NEEDED, &needed);
  VECTOR_EACH (library, needed)
    if (!FLAG_IS(*library, "libc.so*", "ld-*", "libclang_rt.*"))
      ADD(line, "-L", builder->sandbox->folder, // the project's own were copied there
          "-Wl,--push-state,--as-needed",
          strchr(*library, '/') ? keep(line, xstrdup(*library))
                                : keep(line, xformat("-l:%s", *library)),
          "-Wl,--pop-state");
  VECTOR_FREE(needed);
  VECTOR_FREE(contents);
}

// No optimiser runs on the modules, as none did in the engine.
static bool add_loaded(const struct builder *builder, struct command_line *line, struct build build,
                       const char *sanitizers, struct native_needs *needs, struct error *error) {
  const struct run_setup *setup = &builder->run->setup;
  struct command_line flags = {0};
  ADD(&flags, "-w", "-fno-pie", build.unoptimised ? "-O0" : NULL);
  if (build.kind == BUILD_CHOSEN) // whose passes run once, on the whole program
    ADD(&flags, keep(&flags, xformat("-fsanitize=%s", sanitizers)), "-fsanitize-recover=all",
        "-Xclang", "-disable-llvm-passes", kinds[build.kind].flag);
  VECTOR_PUSH(flags.words, NULL);
  VECTOR_EACH (option, setup->driver_options)
    if (text_starts_with(*option, "--function=") || strcmp(*option, "--diff") == 0) {
      ADD(line, "-Wl,--wrap=main,--defsym=__wrap_main=" DRIVER_PREFIX "main");
      break;
    }
  char *scratch = file_absolute(builder->sandbox->scratch);
  const char *path = keep(line, file_join(scratch, "loaded.bc"));
  free(scratch);
  ADD(line, "-O0", "-x", "ir", path, "-x", "none");
  VECTOR_EACH (input, setup->inputs)
    add_needed_libraries(builder, line, *input);
  bool written = loaded_write_bitcode(builder, sanitizers, kinds[build.kind].inserted,
                                      flags.words.at, path, needs, error);
  free_line(&flags);
  return written;
}

static void add_library_copy(const struct builder *builder, struct command_line *line,
                             const char *path) {
  const char *name = keep(line, native_library_name(path));
  ADD(line, "-L", builder->sandbox->folder, keep(line, xformat("-l:%s", name)));
}

static void add_native_libraries(const struct builder *builder, struct command_line *line) {
  VECTOR_EACH (path, builder->run->setup.inputs)
    if (native_is_machine_code(*path))
      add_library_copy(builder, line, *path);
  VECTOR_EACH (path, builder->run->setup.native_libraries)
    add_library_copy(builder, line, *path);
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

// Comparing pointers is checked only where that is needed, since each comparison becomes a call.
static void add_address_options(const struct builder *builder, struct command_line *line) {
  unfortify(line);
  ADD(line, REPLAY_WRAP_CTYPE, REPLAY_LINK_GUARDS);
  if (run_has_kind(builder->run, FINDING_INVALID_POINTER_PAIR))
    ADD(line, "-fsanitize=pointer-compare,pointer-subtract");
}

// Objects that are linked as they are may be C++ too.
static void add_languages(struct command_line *line, enum build_kind kind, bool is_32_bit,
                          struct native_needs *needs) {
  if (needs->has_cxx)
    ADD(line, "-fsanitize-link-c++-runtime", "-lstdc++fs", "-lstdc++",
        kind == BUILD_UNDEFINED ? "-fsanitize=vptr,null" : NULL);
  else if (kind == BUILD_PLAIN && !is_32_bit)
    ADD(line, "-Wl,--push-state,--as-needed", "-lstdc++", "-Wl,--pop-state");
  ADD(line, needs->rust_library ? keep(line, needs->rust_library) : NULL,
      "-Wl,--allow-multiple-definition");
}

static bool compile(const struct builder *builder, struct build build, const char *name,
                    struct error *error) {
  const struct run_setup *setup = &builder->run->setup;
  const char *sanitizers =
      build.kind == BUILD_CHOSEN ? builder->chosen_sanitizers : kinds[build.kind].sanitizers;
  bool narrow = setup->pointer_bytes == 4;
  struct command_line line = {0};
  ADD(&line, machine_compiler(), "-g", narrow ? "-m32" : "-m64", "-I",
      keep(&line, machine_resource("include")));
  // The engine rounds each result to its type, as SSE does and the x87 does not.
  ADD(&line, "-msse2", "-mfpmath=sse");
  struct native_needs needs = {.has_cxx = setup_has_language(setup, SOURCE_CXX)};
  enum source_language language = needs.has_cxx ? SOURCE_CXX : SOURCE_C;
  VECTOR_EACH (flag, setup->compiler_flags)
    ADD(&line, flag_suits(*flag, language) ? *flag : NULL);
  ADD(&line, flag_for_language(language)); // as for the engine
  ADD(&line, "-Wno-everything", build.unoptimised ? "-O0" : NULL);
  // A finding that lets its path go on may lie before the one to confirm, so reports are not fatal.
  if (sanitizers)
    ADD(&line, keep(&line, xformat("-fsanitize=%s", sanitizers)), "-fsanitize-recover=all",
        "-fno-omit-frame-pointer", "-fno-optimize-sibling-calls");
  ADD(&line, kinds[build.kind].flag);
  if (build.kind == BUILD_ADDRESS || build.kind == BUILD_ADDRESS_PROBED)
    add_address_options(builder, &line);
  if (setup->entry && strcmp(setup->entry, "main") != 0)
    ADD(&line, keep(&line, xformat("-Wl,--wrap=main,--defsym=__wrap_main=%s", setup->entry)));
  if (setup->replaces_reach_error)
    ADD(&line, "-Wl,--undefined=tine_replay_reach_error", REPLAY_REACH_ERROR);
  bool built = check_inputs(setup, error);
  if (takes_inputs(setup, build.kind))
    add_inputs(setup, &line);
  else
    built = built && add_loaded(builder, &line, build, sanitizers, &needs, error);
  add_languages(&line, build.kind, setup->pointer_bytes == 4, &needs);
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

// Probes do nothing unless a job asks for them, so where the modules are loaded anyway one build
// serves with them and without.
static enum build_kind shared_kind(const struct run_setup *setup, enum build_kind kind) {
  if ((kind != BUILD_ADDRESS && kind != BUILD_MEMORY) || takes_inputs(setup, kind))
    return kind;
  return kind == BUILD_ADDRESS ? BUILD_ADDRESS_PROBED : BUILD_MEMORY_PROBED;
}

const char *builder_program(struct builder *builder, struct build build, struct error *error) {
  build.kind = shared_kind(&builder->run->setup, build.kind);
  char **program = &builder->programs[build.kind][build.unoptimised];
  bool *has_failed = &builder->has_failed[build.kind][build.unoptimised];
  if (*has_failed)
    fail(error, "the program cannot be built natively");
  if (*program || *has_failed)
    return *program;
  char *name = xformat("program-%d-%d", build.kind, build.unoptimised);
  if (compile(builder, build, name, error))
    return *program = name;
  *has_failed = true;
  free(name);
  return NULL;
}

void builder_free(struct builder *builder) {
  for (size_t kind = 0; kind < BUILD_COUNT; kind++) {
    free(builder->programs[kind][false]);
    free(builder->programs[kind][true]);
  }
}
