#include "frontends/llvm/input/module_copy.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>

void module_copy_put(const module_vector *modules, byte_vector *out) {
  wire_put(out, modules->count);
  VECTOR_EACH (module, *modules) {
    for (LLVMValueRef at = LLVMGetFirstFunction(*module); at; at = LLVMGetNextFunction(at))
      if (!LLVMIsDeclaration(at))
        module_read_body(at);
    LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(*module);
    wire_put_bytes(out, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
    LLVMDisposeMemoryBuffer(bitcode);
  }
}

bool module_copy_get(LLVMContextRef context, struct wire *copy, module_vector *modules,
                     struct error *error) {
  size_t count = wire_get_count(copy);
  for (size_t i = 0; i < count; i++) {
    struct wire bitcode = wire_get_bytes(copy);
    LLVMModuleRef module =
        module_parse(context, "its copy", (struct span){bitcode.at, wire_left(&bitcode)}, error);
    if (!module)
      return false;
    VECTOR_PUSH(*modules, module);
  }
  return count || fail(error, "its copy lacks a version of the program");
}
