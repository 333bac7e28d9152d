#include "frontends/llvm/input/marked_section.h"

#include "base/text.h"
#include "frontends/llvm/compiler/compile.h"
#include "frontends/llvm/input/module.h"
#include "frontends/llvm/libraries/simplify.h"
#include "frontends/llvm/lower/source_marks.h"

#include <llvm-c/Core.h>

bool compiled_finish(struct compiled *compiled, const char *name,
                     const struct front_options *options, struct error *error) {
  LLVMContextRef context = LLVMContextCreate();
  module_catch_errors(context, error);
  LLVMModuleRef module = (compiled->has_templates ? module_open : module_parse)(
      context, name, (struct span){compiled->bitcode.at, compiled->bitcode.count}, error);
  bool ok = module;
  compiled->bitcode.count = 0;
  if (ok && compiled->needs_marks)
    source_marks_make(module);
  if (ok && compiled->has_templates)
    ok = library_simplify(module, name, options, &compiled->bitcode, error);
  else if (ok)
    module_append_bitcode(module, &compiled->bitcode);
  compiled->needs_marks = false;
  LLVMContextDispose(context);
  return ok;
}

bool marked_section_add(const struct front_options *options, const struct compiler_request *request,
                        const struct compiler_source *source, byte_vector *section,
                        struct error *error) {
  struct front_options own = *options;
  own.compiler_flags = (string_vector){.at = (const char *[]){"-x", source->language}, .count = 2};
  struct database_entry entry = {.file = (char *)source->path, .request = *request};
  struct compiled compiled = {0};
  bool ok = compile_source(&own, source->path, &entry, &compiled, error) &&
            compiled_finish(&compiled, source->path, options, error);
  if (ok)
    text_append(section, compiled.bitcode.at, compiled.bitcode.count);
  VECTOR_FREE(compiled.bitcode);
  return ok;
}
