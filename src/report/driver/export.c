// Puts the exported tests together with what they need. The file includes the function's source, so
// that it reaches static functions and private types. It includes no header that declares
// functions, whose names the source may use for its own.
#include "report/driver/export.h"

#include "base/system/file.h"
#include "base/text.h"
#include "report/diagnostic.h"
#include "report/values.h"

#include <inttypes.h>
#include <string.h>

static const char renaming[] =
    "// A stub replaces a function of the source, whose definition is told by its line.\n"
    "#define TINE_SECOND(first, second, ...) second\n"
    "#define TINE_CHOOSE(...) TINE_SECOND(__VA_ARGS__)\n"
    "#define TINE_JOIN(name, line) name##line\n"
    "#define TINE_AT(name, line) TINE_JOIN(name, line)\n";

static const char support[] =
    "#undef NDEBUG\n"
    "#include <assert.h>\n"
    "#include <stddef.h>\n"
    "\n"
    "#define tine_copy(to, ...) __builtin_memcpy((void *)(to), __VA_ARGS__)\n"
    "#define tine_same(at, ...) (__builtin_memcmp((const void *)(at), __VA_ARGS__) == 0)\n"
    "\n"
    "void __asan_poison_memory_region(const volatile void *, size_t) __attribute__((weak));\n"
    "\n"
    "// A zeroed block, which the function may free, and which is no leak if it does not.\n"
    "static __attribute__((unused)) void *tine_new(size_t size) {\n"
    "  static void **volatile kept;\n"
    "  void **entry = __builtin_malloc(2 * sizeof *entry);\n"
    "  entry[0] = kept;\n"
    "  entry[1] = __builtin_calloc(1, size);\n"
    "  kept = entry;\n"
    "  if (!size && __asan_poison_memory_region) // which gives an empty block one byte\n"
    "    __asan_poison_memory_region(entry[1], 1);\n"
    "  return entry[1];\n"
    "}\n";

static const char runner[] =
    "    {NULL, NULL, 0},\n"
    "};\n"
    "\n"
    "int fork(void);\n"
    "int waitpid(int, int *, int);\n"
    "unsigned alarm(unsigned);\n"
    "int(dprintf)(int, const char *, ...);\n"
    "\n"
    "// Each test has a process of its own, and ten seconds. An argument names the one to run.\n"
    "#undef main\n"
    "int main(int tine_count, char **tine_words) {\n"
    "  const struct tine_test *tine_test;\n"
    "  int tine_ran = 0, tine_failed = 0, tine_status;\n"
    "  for (tine_test = tine_tests; tine_test->run; tine_test++) {\n"
    "    if (tine_count > 1 && __builtin_strcmp(tine_words[1], tine_test->name) != 0)\n"
    "      continue;\n"
    "    if (fork() == 0) {\n"
    "      alarm(10);\n"
    "      tine_test->run();\n"
    "      return 0;\n"
    "    }\n"
    "    tine_ran++;\n"
    "    if (waitpid(-1, &tine_status, 0) < 0 || tine_status != tine_test->exit_status << 8) {\n"
    "      (dprintf)(2, \"FAILED: %s\\n\", tine_test->name);\n"
    "      tine_failed++;\n"
    "    }\n"
    "  }\n"
    "  (dprintf)(2, \"%d of %d tests passed\\n\", tine_ran - tine_failed, tine_ran);\n"
    "  return tine_failed || !tine_ran;\n"
    "}\n";

void export_add_finding(struct export *export, const struct finding_record *finding) {
  char *place = diagnostic_place(&finding->place);
  VECTOR_PUSH(export->findings,
              xformat("%s at %s: %s", finding_kind_name(finding->kind), place, finding->message));
  free(place);
}

// Frees the line. A full stop keeps a backslash from ending it.
static void append_comment(byte_vector *text, char *line) {
  char *escaped = text_escape(line, strlen(line));
  bool ends_badly = *escaped && escaped[strlen(escaped) - 1] == '\\';
  text_append_format(text, "//%s%s%s\n", *escaped ? " " : "", escaped, ends_badly ? "." : "");
  free(escaped);
  free(line);
}

static void append_word(byte_vector *text, const char *word) {
  char *typed = values_shell_word(word);
  text_append_format(text, " %s", typed);
  free(typed);
}

static bool can_be_linked(const char *input) {
  return source_language_of(input) || file_has_suffix(input, ".o") ||
         file_has_suffix(input, ".a") || file_has_suffix(input, ".so");
}

// It works where Tine was run, since the flags may hold relative paths.
static char *build_command(const char *source, const char *path, bool is_cxx,
                           const struct run_setup *setup) {
  byte_vector text = {0};
  text_append_format(&text, "  %s -g -fsanitize=address,undefined -fno-sanitize-recover=all",
                     is_cxx ? "c++ -fno-access-control -D_GLIBCXX_ASSERTIONS" : "cc");
  if (setup->pointer_bytes == 4)
    text_append_format(&text, " -m32 -msse2 -mfpmath=sse");
  VECTOR_EACH (flag, setup->compiler_flags)
    if (strcmp(*flag, "-m32") != 0)
      append_word(&text, *flag);
  char *typed = values_shell_path(path);
  text_append_format(&text, " %s", typed);
  free(typed);
  size_t alone = text.count;
  VECTOR_EACH (input, setup->inputs)
    if (can_be_linked(*input) && !file_is_same(*input, source))
      append_word(&text, *input);
  if (text.count > alone)
    text_append_format(&text, " -Wl,-z,muldefs");
  VECTOR_EACH (library, setup->native_libraries) {
    char *flag = xformat("-Wl,-rpath,%.*s", (int)(file_base_name(*library) - *library), *library);
    append_word(&text, *library);
    append_word(&text, flag);
    free(flag);
  }
  text_append_format(&text, " %s -o tine-tests && ./tine-tests",
                     is_cxx ? "-lgtest -lgtest_main" : "-lm");
  return text_take(&text);
}

// Frees the command.
static void append_heading(byte_vector *text, const struct driver *driver, char *command) {
  append_comment(text, xformat("Tests of %s, written by Tine. Each builds the arguments, makes the "
                               "call, and asserts",
                               driver->signature.name));
  append_comment(text, xstrdup("what Tine saw come of it. Define TINE_SOURCE to test another "
                               "version of the source."));
  append_comment(text, xstrdup(""));
  append_comment(text, command);
  append_comment(text, xstrdup(""));
  append_comment(text, xstrdup("They assume that:"));
  VECTOR_EACH (sentence, driver->assumptions)
    append_comment(text, xformat("- %s", *sentence));
}

static bool is_in_source(const struct driver *driver, const struct stub *stub) {
  return stub->is_defined && stub->signature.file &&
         stub->signature.file == driver->signature.file && export_knows_prototype(stub);
}

// At the definition the name declares the stub, and then starts a definition under another name.
static void append_renaming(byte_vector *text, const struct stub *stub) {
  const char *name = stub->signature.name;
  char *declarator = xformat("unused_%s(__VA_ARGS__)", name);
  char *definition = c_declare(stub->signature.type->target, declarator);
  text_append_format(text, "#define %s_AT_%u , %s_DEFINITION\n", name, stub->signature.line, name);
  text_append_format(text, "#define %s_DEFINITION(...) stub_%s(__VA_ARGS__); %s\n", name, name,
                     definition);
  text_append_format(text, "#define %s TINE_CHOOSE(TINE_AT(%s_AT_, __LINE__), stub_%s, )\n", name,
                     name, name);
  free(definition);
  free(declarator);
}

static void append_source(byte_vector *text, const struct driver *driver, const char *source) {
  bool fits_quotes = !strpbrk(source, "\"\r\n");
  if (fits_quotes)
    text_append_format(text, "\n#ifndef TINE_SOURCE\n#define TINE_SOURCE \"%s\"\n#endif\n", source);
  bool renames = false;
  VECTOR_EACH (stub, driver->stubs)
    if (is_in_source(driver, stub)) {
      text_append_format(text, "%s", renames ? "" : renaming);
      append_renaming(text, stub);
      renames = true;
    }
  text_append_format(text, "#define main tine_program_main\n");
  // An #include has no escapes, so some names fit only between angle brackets, and some not at all.
  if (fits_quotes || strpbrk(source, ">\r\n"))
    text_append_format(text, "#include TINE_SOURCE\n");
  else
    text_append_format(
        text, "#ifdef TINE_SOURCE\n#include TINE_SOURCE\n#else\n#include <%s>\n#endif\n", source);
}

static void append_support(byte_vector *text, const struct driver *driver) {
  if (driver->is_only_inline)
    text_append_format(text, "extern __typeof__(%s) %s;\n", driver->signature.name,
                       driver->signature.name);
  text_append_format(text, "\n%s", support);
  if (driver_has_stub(driver, "fopen"))
    text_append_format(text,
                       "\n// glibc's other name for fopen, which is a stub here.\n"
                       "void *tine_fopen(const char *, const char *) __asm__(\"_IO_fopen\");\n");
}

// Frees the declarator, and returns false if the type has no name.
static bool append_result(byte_vector *text, const struct stub *stub, const char *before,
                          char *declarator, const char *after) {
  char *declaration = export_declare_result(stub, declarator);
  bool named = declaration != NULL;
  if (named)
    text_append_format(text, "%s%s%s", before, declaration, after);
  free(declaration);
  free(declarator);
  return named;
}

static void append_stub_head(byte_vector *text, const struct stub *stub, bool is_renamed) {
  const char *name = stub->signature.name, *storage = stub->is_callback ? "static " : "";
  if (export_knows_prototype(stub)) {
    char *own = xformat("%s%s", is_renamed || stub->is_callback ? "stub_" : "", name);
    char *head = c_declare_function(stub->signature.type, own, "argument");
    text_append_format(text, "%s%s {\n", storage, head);
    free(head);
    free(own);
    return;
  }
  if (!stub->is_callback)
    append_result(text, stub, "", xformat("stub_%s(void) __asm__(\"%s\")", name, name), ";\n");
  append_result(text, stub, storage, xformat("stub_%s(void)", name), " {\n");
}

static uint64_t room_of(const struct export *export, const struct stub *stub) {
  return max_u64(map_get(&export->stub_calls, (uintptr_t)stub), 1);
}

// The array of the results that a test gives it. False if their type has no name.
static bool append_results(byte_vector *text, const struct export *export,
                           const struct stub *stub) {
  return append_result(
      text, stub, "static ",
      xformat("%s_results[%" PRIu64 "]", stub->signature.name, room_of(export, stub)), ";\n");
}

// After those results, it gives zero.
static void append_next_result(byte_vector *text, const struct export *export,
                               const struct stub *stub) {
  const char *name = stub->signature.name;
  char *next =
      xformat("%s_results[calls + 1 < %" PRIu64 " ? calls++ : calls]", name, room_of(export, stub));
  if (stub->parameter)
    text_append_format(text,
                       "  if (argument%u) {\n    static size_t calls;\n"
                       "    tine_copy(argument%u, &%s, sizeof *%s_results);\n  }\n",
                       stub->parameter, stub->parameter, next, name);
  else
    text_append_format(text, "  static size_t calls;\n  return %s;\n", next);
  free(next);
}

static void append_stub(byte_vector *text, const struct export *export, const struct driver *driver,
                        const struct stub *stub) {
  const char *name = stub->signature.name;
  bool returns = c_plain(stub->result)->kind != C_VOID, is_renamed = is_in_source(driver, stub);
  text_append_format(text, "\n");
  if (!stub->is_callback)
    text_append_format(text, "#undef %s\n", name);
  if (returns && !append_results(text, export, stub))
    return;
  VECTOR(const struct stub *) outputs = {0};
  VECTOR_EACH (output, driver->stubs)
    if (stub_writes(driver, stub, output) && export_knows_prototype(stub) &&
        append_results(text, export, output))
      VECTOR_PUSH(outputs, output);
  append_stub_head(text, stub, is_renamed);
  VECTOR_EACH (output, outputs)
    append_next_result(text, export, *output);
  VECTOR_FREE(outputs);
  if (returns)
    append_next_result(text, export, stub);
  text_append_format(text, "}\n");
  if (is_renamed && !stub->is_static)
    text_append_format(text, "extern __typeof__(stub_%s) %s __attribute__((alias(\"stub_%s\")));\n",
                       name, name, name);
}

bool export_append_remark(byte_vector *text, const struct export *export,
                          const struct exported_test *test) {
  text_append_format(text, "\n");
  if (!test->body)
    append_comment(text, xformat("Test %u is left out, since %s.", test->number, test->omission));
  else if (test->finding && test->finding <= export->findings.count)
    append_comment(text, xformat("Finds %s", export->findings.at[test->finding - 1]));
  return test->body;
}

char *export_finish(const struct export *export, const struct driver *driver, const char *path,
                    const struct run_setup *setup) {
  const char *source = driver->signature.file ? driver->signature.file : "source.c";
  byte_vector text = {0};
  append_heading(&text, driver, build_command(source, path, driver->language == SOURCE_CXX, setup));
  append_source(&text, driver, source);
  if (driver->language == SOURCE_CXX) {
    export_append_cases(&text, export, driver);
    return text_take(&text);
  }
  append_support(&text, driver);
  VECTOR_EACH (stub, driver->stubs)
    if (stub->is_callback ? map_get(&export->stub_calls, (uintptr_t)stub)
                          : !stub->parameter && !export_needs_real(stub))
      append_stub(&text, export, driver, stub);
  VECTOR_EACH (test, export->tests)
    if (export_append_remark(&text, export, test))
      text_append_format(&text, "static void test%06u(void) {\n%s}\n", test->number, test->body);
  text_append_format(&text, "\nstatic const struct tine_test {\n  void (*run)(void);\n"
                            "  const char *name;\n  int exit_status;\n} tine_tests[] = {\n");
  VECTOR_EACH (test, export->tests)
    if (test->body)
      text_append_format(&text, "    {test%06u, \"test%06u\", %d},\n", test->number, test->number,
                         test->exit_status);
  text_append_format(&text, "%s", runner);
  return text_take(&text);
}

void export_free(struct export *export) {
  VECTOR_EACH (test, export->tests)
    free(test->body);
  VECTOR_EACH (finding, export->findings)
    free((void *)*finding);
  VECTOR_FREE(export->tests);
  VECTOR_FREE(export->findings);
  map_free(&export->stub_calls);
}
