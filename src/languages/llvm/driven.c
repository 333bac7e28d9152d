#include "languages/llvm/driven.h"

#include "base/system/file.h"
#include "base/text.h"
#include "command/option_table.h"

#include <inttypes.h>
#include <string.h>

static void add_option(struct driven_run *run, char *word) {
  VECTOR_PUSH(run->options, names_adopt(&run->names, word));
}

static void add_choice(struct driven_run *run, const char *name, unsigned choice) {
  const struct option *option = option_table;
  while (strcmp(option->name, name) != 0)
    option++;
  add_option(run, xformat("%s=%s", name, option->choices[choice].name));
}

// Defaults are listed too, since a later Tine may have others.
struct driver *driven_start(struct driven_run *run, const struct driver_options *options) {
  if (!driver_is_wanted(options))
    return NULL;
  run->driver.options = options;
  if (options->function)
    add_option(run, xformat("--function=%s", options->function));
  VECTOR_EACH (name, options->stubs)
    add_option(run, xformat("--stub=%s", *name));
  VECTOR_EACH (pointer, options->pointers)
    add_option(run, xformat("--pointer=%s", *pointer));
  add_option(run, xformat("--pointer-depth=%" PRIu64, options->depth));
  add_option(run, xformat("--max-elements=%" PRIu64, options->max_elements));
  if (options->compares) {
    VECTOR_PUSH(run->options, "--diff");
    add_choice(run, "--float", options->floats);
  }
  add_choice(run, "--nulls", options->nulls);
  add_choice(run, "--aliases", options->aliases);
  return &run->driver;
}

void driven_assume_arguments(struct driven_run *run, string_vector arguments) {
  if (!run->driver.options || !run->driver.options->compares || !arguments.count)
    return;
  byte_vector text = {0};
  text_append_format(&text, "the program is started with");
  VECTOR_EACH (word, arguments)
    text_append_format(&text, " %s", *word);
  VECTOR_PUSH(run->driver.assumptions, names_adopt(&run->names, text_take(&text)));
}

// Tests of two versions would need both in one file, and those of machine code its source.
static bool exports(const struct driven_run *run) {
  return run->driver.signature.type && !run->driver.options->compares &&
         run->driver.language != SOURCE_RUST && !run->driver.machine_callee;
}

void driven_add_test(struct driven_run *run, struct run_writer *writer, string_vector arguments,
                     uint32_t number, const struct test_record *test) {
  struct call call;
  byte_vector facts = {0};
  call_read(&call, &run->driver, arguments, test);
  if (test->snapshot && !test->unpredictable)
    call_observe(&call, test->snapshot);
  call_encode_facts(&call, &facts);
  free(run->newest_inputs);
  run->newest_inputs = call_describe_inputs(&call);
  char *result = call_describe_result(&call);
  run_writer_describe_test(
      writer, &(struct driven_record){run->newest_inputs, result, {facts.at, facts.count}});
  if (exports(run))
    export_add_test(&run->export, &call, number, test);
  free(result);
  VECTOR_FREE(facts);
  call_free(&call);
}

bool driven_finish(struct driven_run *run, const struct run_writer *writer,
                   const struct run_setup *setup, struct error *error) {
  if (!exports(run) || (run->first_test && !run->newest_inputs))
    return true;
  const char *folder = run_writer_path(writer);
  const char *suffix = run->driver.language == SOURCE_CXX ? "cc" : "c";
  char *path = run->exported = run->first_test > 1
                                   ? xformat("%s/tests-from-%u.%s", folder, run->first_test, suffix)
                                   : xformat("%s/tests.%s", folder, suffix);
  char *text = export_finish(&run->export, &run->driver, path, setup);
  bool written = file_write(path, text, strlen(text), error);
  free(text);
  return written;
}

void driven_free(struct driven_run *run) {
  driver_free(&run->driver);
  export_free(&run->export);
  free(run->newest_inputs);
  free(run->exported);
  VECTOR_FREE(run->options);
  names_free(&run->names);
}
