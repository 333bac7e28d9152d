// tine cc: a C compiler for existing builds. It runs clang once, and has it keep in each object the
// module that its front end made, before any optimiser saw it.
#include "base/file.h"
#include "base/process.h"
#include "base/text.h"
#include "cli/command.h"
#include "cli/machine.h"
#include "front/compiler/flags.h"
#include "front/compiler/request.h"
#include "front/native/embedded.h"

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
  return request->has_source && request->product != PRODUCT_OTHER;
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
    WORDS_ADD(line, "-Xclang", "-fembed-bitcode=bitcode");
  }
  if (request->product == PRODUCT_LINKED && request->inputs.count)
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

static enum exit_status run_clang(struct words *line, struct error *error) {
  VECTOR_PUSH(line->list, NULL);
  struct process_result result;
  if (!process_run(&(struct process_options){.arguments = line->list.at, .share_input = true},
                   &result, error))
    return STATUS_TINE_FAILED;
  process_result_free(&result);
  if (!result.signal)
    return result.exit_status ? STATUS_FINDINGS : STATUS_CLEAN;
  fail(error, "clang was ended by signal %d", result.signal);
  return STATUS_TINE_FAILED;
}

static enum exit_status compile(const struct compiler_request *request, struct error *error) {
  struct words line = {0};
  words_add(&line, machine_compiler());
  add_quietly(&line, request, add_defaults);
  VECTOR_EACH (word, request->kept)
    words_add(&line, *word);
  add_quietly(&line, request, add_overrides);
  char *scratch = request->has_response_file ? file_make_scratch_folder(error) : NULL;
  bool ready = !request->has_response_file || (scratch && move_to_file(&line, scratch, error));
  enum exit_status status = ready ? run_clang(&line, error) : STATUS_TINE_FAILED;
  if (scratch)
    file_remove_tree(scratch);
  free(scratch);
  words_free(&line);
  return status;
}

static bool claim_outputs(const struct compiler_request *request, struct error *error) {
  if (request->output || request->product != PRODUCT_OBJECTS)
    return embedded_claim(request->output ? request->output : "a.out", error);
  bool claimed = true;
  VECTOR_EACH (input, request->inputs) {
    const char *name = file_base_name(*input), *dot = strrchr(name, '.');
    char *object = xformat("%.*s.o", (int)(dot ? (size_t)(dot - name) : strlen(name)), name);
    claimed = claimed && embedded_claim(object, error);
    free(object);
  }
  return claimed;
}

enum exit_status command_cc(const struct settings *settings, struct terminal *messages,
                            struct error *error) {
  struct compiler_request request;
  enum exit_status status = STATUS_BAD_INPUT;
  if (request_parse(&request, &settings->operands, "", error)) {
    note_dropped(&request, messages);
    status = compile(&request, error);
  }
  if (status == STATUS_CLEAN && embeds(&request) && !claim_outputs(&request, error))
    status = STATUS_TINE_FAILED;
  request_free(&request);
  return status;
}
