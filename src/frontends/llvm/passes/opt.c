#include "frontends/llvm/passes/opt.h"

#include "base/system/file.h"
#include "base/system/process.h"
#include "base/text.h"

static bool run_on_file(const char *input, const char *passes, const struct front_options *options,
                        byte_vector *bitcode, struct error *error) {
  char *opt = file_beside(options->compiler, "opt"), *flag = xformat("-passes=%s", passes);
  struct process_options process = {
      .arguments = (const char *const[]){opt, flag, "-disable-verify", "-o", "-", NULL},
      .input = input,
      .capture_output = true,
      .capture_errors = true,
      .stop = options->stop};
  struct process_result result;
  bool ok = process_run(&process, &result, error);
  if (ok) {
    const char *said = (const char *)result.errors.at;
    if (text_starts_with(said, opt))
      said += strlen(opt) + strspn(said + strlen(opt), ": ");
    ok = !result.exit_status || fail(error, "%.*s", (int)strcspn(said, "\n"), said);
    VECTOR_FREE(*bitcode);
    *bitcode = result.output;
    result.output = (byte_vector){0};
    process_result_free(&result);
  }
  free(flag);
  free(opt);
  return ok;
}

bool opt_run(LLVMModuleRef module, const char *passes, const struct front_options *options,
             byte_vector *bitcode, struct error *error) {
  char *folder = file_make_scratch_folder(error);
  if (!folder)
    return false;
  char *input = file_join(folder, "program.bc");
  bool ok =
      module_write(module, input, error) && run_on_file(input, passes, options, bitcode, error);
  file_remove_tree(folder);
  free(input);
  free(folder);
  return ok;
}
