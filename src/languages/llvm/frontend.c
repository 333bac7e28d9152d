// The front end for C, and for whatever else reaches Tine as LLVM's bitcode.
#include "frontends/llvm/debug/demangle.h"
#include "frontends/table.h"
#include "languages/llvm/llvm.h"
#include "protocol.h"

static void describe(struct session *session, struct run_setup *setup) {
  const struct llvm_run *own = session->own;
  setup->compiler_flags = session->settings->compiler_flags;
  setup->driver_options = own->driven.options;
  setup->entry = own->has_idle_main ? REPLAY_FUZZ_MAIN : session->settings->entry;
  setup->rewritten = own->pipeline.effect > PASS_KEEPS_FINDINGS;
  setup->replaces_reach_error = session->program && session->program->task.names_reach_error;
}

static void start(struct session *session) {
  const struct settings *settings = session->settings;
  struct llvm_run *own = session->own;
  string_vector *assumptions = &own->driven.driver.assumptions;
  driven_assume_arguments(&own->driven, settings->program_arguments);
  if (own->has_idle_main)
    VECTOR_PUSH(*assumptions,
                "the fuzz target is called as libFuzzer calls it, and main is not; main runs if it "
                "is given arguments after --");
  if (settings->as_x86)
    VECTOR_PUSH(*assumptions,
                "the code is compiled for x86, whichever processor it was written for");
  session->options.assumptions = *assumptions;
  session->options.is_conditional =
      (settings->driver.function && !own->driven.driver.runs_proof) || settings->driver.stubs.count;
  session->options.compares = settings->driver.compares;
  own->driven.first_test = session->first_test;
  if (session->program->task.is_task)
    suite_start(&own->suite, run_writer_path(session->writer), &session->setup,
                settings->operands.at[0], session->property.text);
}

static bool export_test(struct session *session, uint32_t number, const struct test_record *test,
                        struct error *error) {
  struct llvm_run *own = session->own;
  suite_add_test(&own->suite, number, test);
  proofs_add_test(&own->proofs, number, test);
  // A shard's test has been exported.
  if (own->driven.options.count && !own->driven.driver.runs_proof && !test->driven.inputs) {
    driven_add_test(&own->driven, session->writer, session->setup.arguments, number, test);
    session->newest_inputs = own->driven.newest_inputs;
  }
  return suite_check(&own->suite, error);
}

static void export_finding(struct session *session, const struct finding_record *finding,
                           const struct test_record *test) {
  struct llvm_run *own = session->own;
  if (test)
    suite_add_finding(&own->suite, finding, test);
  export_add_finding(&own->driven.export, finding);
}

static bool finish(struct session *session, struct run_result *result, struct error *error) {
  struct llvm_run *own = session->own;
  if (!proofs_finish(&own->proofs, session, result, error) ||
      !driven_finish(&own->driven, session->writer, &session->setup, error))
    return false;
  if (own->driven.exported)
    session->exported = names_adopt(&session->names,
                                    xformat("the tests as %s: %s",
                                            own->driven.driver.language == SOURCE_CXX ? "C++" : "C",
                                            own->driven.exported));
  return suite_check(&own->suite, error);
}

static void close_run(struct session *session) {
  struct llvm_run *own = session->own;
  VECTOR_EACH (driver, own->copies_drivers) {
    driver_free(*driver);
    free(*driver);
  }
  VECTOR_FREE(own->copies_drivers);
  words_free(&own->included);
  words_free(&own->host_folders);
  words_free(&own->machine_files);
  pipeline_free(&own->pipeline);
  suite_free(&own->suite);
  driven_free(&own->driven);
  proofs_free(&own->proofs);
}

static const char *const options[] = {
    "--function", "--stub",   "--pointer", "--max-elements", "--nulls",  "--aliases", "--diff",
    "--float",    "--passes", "--dump-ir", "--property",     "--as-x86", "--cflag",   "-I",
    "-D",         "-U",       "-O",        "-std=",          "-m32",     "--mmio",    "--interrupt",
    NULL};

// It is the last row, and tells what each file is by its contents, so it need recognise nothing.
const struct frontend llvm_frontend = {.name = "llvm",
                                       .options = options,
                                       .builtins = llvm_builtins,
                                       .size = sizeof(struct llvm_run),
                                       .list_files = llvm_list_files,
                                       .open = llvm_open,
                                       .load = llvm_load,
                                       .describe = describe,
                                       .start = start,
                                       .export_test = export_test,
                                       .export_finding = export_finding,
                                       .finish = finish,
                                       .close = close_run,
                                       .load_copy = llvm_load_copy,
                                       .name_symbol = demangle,
                                       .replay = llvm_replay};
