#include "frontends/llvm/input/marked_section.h"

#include "base/text.h"
#include "frontends/llvm/compiler/compile.h"
#include "frontends/llvm/input/module.h"
#include "frontends/llvm/lower/source_marks.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>

static bool add_marked(const char *name, const byte_vector *bitcode, byte_vector *section,
                       struct error *error) {
  LLVMContextRef context = LLVMContextCreate();
  module_catch_errors(context, error);
  LLVMModuleRef module =
      module_parse(context, name, (struct span){bitcode->at, bitcode->count}, error);
  if (module) {
    source_marks_make(module);
    LLVMMemoryBufferRef buffer = LLVMWriteBitcodeToMemoryBuffer(module);
    text_append(section, LLVMGetBufferStart(buffer), LLVMGetBufferSize(buffer));
    LLVMDisposeMemoryBuffer(buffer);
  }
  LLVMContextDispose(context);
  return module != NULL;
}

bool marked_section_add(const struct front_options *options, const struct compiler_request *request,
                        const struct compiler_source *source, byte_vector *section,
                        struct error *error) {
  struct front_options own = *options;
  own.compiler_flags = (string_vector){.at = (const char *[]){"-x", source->language}, .count = 2};
  struct database_entry entry = {.file = (char *)source->path, .request = *request};
  struct compiled compiled = {0};
  bool ok = compile_source(&own, source->path, &entry, &compiled, error) &&
            add_marked(source->path, &compiled.bitcode, section, error);
  VECTOR_FREE(compiled.bitcode);
  return ok;
}
