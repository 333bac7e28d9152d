// tine cc and tine c++: compilers for existing builds. It runs clang, and has it keep in each
// object the module that its front end made, before any optimiser saw it. That is then replaced by
// the same module with the marks that C source gets.
#include "base/system/file.h"
#include "base/system/process.h"
#include "base/text.h"
#include "command/command.h"
#include "command/machine.h"
#include "command/signals.h"
#include "frontends/elf/embedded.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/compiler/linking.h"
#include "frontends/llvm/input/marked_section.h"
#include "frontends/llvm/omitted.h"

#include <string.h>

// Whether Autoconf, CMake or Meson is trying the compiler out. They take any message for a failure.
static bool is_probe(const struct compiler_request *request) {
  bool found = false;
  VECTOR_EACH (input, request->inputs) {
    char *path = file_absolute(*input);
    found |= FLAG_IS(path, "*/conftest*", "*/CMakeFiles/CMakeScratch/*", "*/CMakeFiles/CMakeTmp/*",
                     "*/meson-private/*");
    free(path);
  }
  return found || (request->output && FLAG_IS(file_base_name(request->output), "cmTC_*"));
}

static void note_dropped(const struct compiler_request *request, struct terminal *messages) {
  if (!request->dropped.count || is_probe(request))
    return;
  byte_vector text = {0};
  text_append_format(&text, "ignoring");
  VECTOR_EACH (word, request->dropped)
    text_append_format(&text, " %s", *word);
  terminal_message(messages, STYLE_STRONG, "note", (const char *)text.at);
  VECTOR_FREE(text);
}

static bool embeds(const struct compiler_request *request) {
  return request->sources.count && request->product != PRODUCT_OTHER;
}

static bool links(const struct compiler_request *request) {
  return request->product == PRODUCT_LINKED && request->inputs.count;
}

static void add_resource(struct words *line, const char *flag, const char *name) {
  char *path = machine_resource(name);
  WORDS_ADD(line, flag, path);
  free(path);
}

// These come first, so that the build's own flags override them.
static void add_defaults(struct words *line, const struct compiler_request *request) {
  add_resource(line, "-I", "include");
  const char *prefix = is_probe(request) ? "-Wno-" : "-Wno-error=";
  static const char *const about_flags[] = {"unknown-warning-option",
                                            "ignored-optimization-argument"};
  for (size_t i = 0; i < COUNT_OF(about_flags); i++) {
    char *flag = xformat("%s%s", prefix, about_flags[i]);
    words_add(line, flag);
    free(flag);
  }
  if (!request->warnings_are_errors)
    words_add_all(line, flags_lenient);
  if (request->is_32_bit)
    words_add_all(line, flags_32_bit);
}

static void add_overrides(struct words *line, const struct compiler_request *request) {
  if (embeds(request)) {
    words_add_all(line, flags_for_engine);
    WORDS_ADD(line, flag_for_language(request->has_cxx ? SOURCE_CXX : SOURCE_C), "-Xclang",
              "-fembed-bitcode=bitcode");
  }
  if (links(request))
    add_resource(line, "-Xlinker",
                 request->is_32_bit ? "runtime/libtine-replay-i386.a" : "libtine-replay.a");
}

static void add_quietly(struct words *line, const struct compiler_request *request,
                        void (*add)(struct words *, const struct compiler_request *)) {
  words_add(line, "--start-no-unused-arguments");
  add(line, request);
  words_add(line, "--end-no-unused-arguments");
}

// A line that came in a response file may be too long for the system, so it goes on in one.
static bool move_to_file(struct words *line, const char *folder, struct error *error) {
  char *text = words_quote(line->list.at + 1, line->list.count - 1);
  char *word = xformat("@%s/arguments", folder);
  bool written = file_write(word + 1, text, strlen(text), error);
  line->list.count = 1;
  words_add(line, word);
  free(word);
  free(text);
  return written;
}

static enum exit_status run_tool(struct words *line, bool quiet, struct error *error) {
  VECTOR_PUSH(line->list, NULL);
  struct process_options options = {.arguments = line->list.at,
                                    .share_input = true,
                                    .capture_output = quiet,
                                    .capture_errors = quiet};
  struct process_result result;
  if (!process_run(&options, &result, error))
    return STATUS_TINE_FAILED;
  process_result_free(&result);
  if (!result.signal)
    return result.exit_status ? STATUS_FINDINGS : STATUS_CLEAN;
  fail(error, "%s was ended by signal %d", line->list.at[0], result.signal);
  return STATUS_TINE_FAILED;
}

static const char *output_of(const struct compiler_request *request) {
  return request->output ? request->output : "a.out";
}

// Puts the bytes in a section of the file. `action` is objcopy's, to add it or to replace it.
static bool write_section(const char *path, const char *action, const char *name,
                          const byte_vector *bytes, const char *folder, struct error *error) {
  char *section = xformat("%s=%s/section", name, folder);
  char *tool = machine_llvm_tool("llvm-objcopy");
  struct words line = {0};
  WORDS_ADD(&line, tool, action, section, "--", path);
  bool ok = file_write(strchr(section, '=') + 1, bytes->at, bytes->count, error) &&
            (run_tool(&line, false, error) == STATUS_CLEAN ||
             fail(error, "%s cannot write the section %s of %s", tool, name, path));
  words_free(&line);
  free(tool);
  free(section);
  return ok;
}

// A source that cannot be read twice, such as standard input, leaves the modules without marks.
static bool finish_output(const struct compiler_request *request, const char *output,
                          const struct compiler_source *sources, size_t count, const char *folder,
                          struct error *error) {
  bool marks = !is_probe(request) && embedded_is_unclaimed(output), ok = true;
  for (size_t i = 0; i < count; i++)
    marks = marks && file_is_regular(sources[i].path);
  char *include_folder = machine_resource("include"), *runtime_folder = machine_resource("runtime");
  struct front_options options = {.compiler = machine_compiler(),
                                  .include_folder = include_folder,
                                  .runtime_folder = runtime_folder};
  byte_vector section = {0};
  for (size_t i = 0; marks && ok && i < count; i++)
    ok = marked_section_add(&options, request, &sources[i], &section, error);
  ok = ok && (!marks || write_section(output, "--update-section", EMBEDDED_CLANG_SECTION, &section,
                                      folder, error));
  VECTOR_FREE(section);
  free(include_folder);
  free(runtime_folder);
  return ok && embedded_claim(output, error);
}

static bool finish_outputs(const struct compiler_request *request, const char *folder,
                           struct error *error) {
  if (request->output || request->product != PRODUCT_OBJECTS)
    return finish_output(request, output_of(request), request->sources.at, request->sources.count,
                         folder, error);
  bool ok = true;
  VECTOR_EACH (source, request->sources) {
    const char *name = file_base_name(source->path), *dot = strrchr(name, '.');
    char *object = xformat("%.*s.o", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    ok = ok && finish_output(request, object, source, 1, folder, error);
    free(object);
  }
  return ok;
}

static bool add_wrapped_section(const char *program, const struct words *symbols,
                                const char *folder, struct error *error) {
  byte_vector names = {0};
  VECTOR_EACH (symbol, symbols->list)
    text_append(&names, *symbol, strlen(*symbol) + 1);
  bool ok =
      write_section(program, "--add-section", EMBEDDED_WRAPPED_SECTION, &names, folder, error);
  VECTOR_FREE(names);
  return ok;
}

// `forced` are symbols for the linker to look for, or NULL. With them the work is being repeated,
// so its messages are not.
static enum exit_status compile(const struct compiler_request *request, const struct words *forced,
                                struct error *error) {
  struct words line = {0}, wrapped = {0};
  words_add(&line, machine_compiler());
  add_quietly(&line, request, add_defaults);
  for (size_t i = 0; forced && i < forced->list.count; i++)
    WORDS_ADD(&line, "-u", forced->list.at[i]);
  VECTOR_EACH (word, request->kept)
    words_add(&line, *word);
  add_quietly(&line, request, add_overrides);
  if (links(request))
    linking_find_wrapped(request, &wrapped);
  bool needs_scratch = request->has_response_file || wrapped.list.count || embeds(request);
  char *scratch = needs_scratch ? file_make_scratch_folder(error) : NULL;
  bool ready = (scratch || !needs_scratch) &&
               (!request->has_response_file || move_to_file(&line, scratch, error));
  enum exit_status status = ready ? run_tool(&line, forced != NULL, error) : STATUS_TINE_FAILED;
  if (status == STATUS_CLEAN && embeds(request) && !finish_outputs(request, scratch, error))
    status = STATUS_TINE_FAILED;
  if (status == STATUS_CLEAN && wrapped.list.count && file_is_regular(output_of(request)) &&
      !add_wrapped_section(output_of(request), &wrapped, scratch, error))
    status = STATUS_TINE_FAILED;
  if (scratch)
    file_remove_tree(scratch);
  free(scratch);
  words_free(&wrapped);
  words_free(&line);
  return status;
}

// Standard input, a pipe or a device cannot be gone through twice.
static bool can_be_repeated(const struct compiler_request *request) {
  VECTOR_EACH (input, request->inputs)
    if (!file_is_regular(*input))
      return false;
  return file_is_regular(output_of(request));
}

// Links again while archives hold members that only the bitcode needs. If those do not link, the
// program does without them, and `tine run` says what is undefined.
static enum exit_status link_omitted(const struct compiler_request *request, struct error *error) {
  struct words archives = {0}, forced = {0};
  linking_find_archives(request, &archives);
  enum exit_status status = STATUS_CLEAN;
  for (;;) {
    size_t linked = forced.list.count;
    signals_suspect((string_vector){.at = (const char *[]){output_of(request)}, .count = 1});
    omitted_find(output_of(request), &archives.list, &forced);
    signals_suspect((string_vector){0});
    if (forced.list.count == linked)
      break;
    if (compile(request, &forced, error) != STATUS_CLEAN) {
      forced.list.count = linked;
      status = compile(request, &forced, error);
      break;
    }
  }
  words_free(&archives);
  words_free(&forced);
  return status;
}

static enum exit_status run_compiler(const string_vector *words, struct terminal *messages,
                                     struct error *error) {
  struct compiler_request request;
  enum exit_status status = STATUS_BAD_INPUT;
  if (request_parse(&request, words, "", error)) {
    note_dropped(&request, messages);
    status = compile(&request, NULL, error);
  }
  if (status == STATUS_CLEAN && links(&request) && can_be_repeated(&request))
    status = link_omitted(&request, error);
  request_free(&request);
  return status;
}

enum exit_status command_cc(const struct settings *settings, struct terminal *messages,
                            struct error *error) {
  return run_compiler(&settings->operands, messages, error);
}

enum exit_status command_cxx(const struct settings *settings, struct terminal *messages,
                             struct error *error) {
  string_vector words = {0};
  VECTOR_PUSH(words, REQUEST_AS_CXX);
  VECTOR_EACH (word, settings->operands)
    VECTOR_PUSH(words, *word);
  enum exit_status status = run_compiler(&words, messages, error);
  VECTOR_FREE(words);
  return status;
}
