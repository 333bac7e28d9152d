#include "frontends/llvm/input/module_copy.h"

#include <llvm-c/BitWriter.h>
#include <llvm-c/Core.h>

static void put_module(LLVMModuleRef module, byte_vector *out) {
  module_read_bodies(module);
  LLVMMemoryBufferRef bitcode = LLVMWriteBitcodeToMemoryBuffer(module);
  wire_put_bytes(out, LLVMGetBufferStart(bitcode), LLVMGetBufferSize(bitcode));
  LLVMDisposeMemoryBuffer(bitcode);
}

// After the modules comes a flag for each, which says whether module_open is to read it.
void module_copy_put(const struct pieces *pieces, const module_vector *modules, byte_vector *out) {
  wire_put(out, modules->count);
  const LLVMModuleRef *module = modules->at;
  VECTOR_EACH (piece, pieces->list) {
    if (piece->chosen && piece->bitcode.count)
      wire_put_bytes(out, piece->bitcode.at, piece->bitcode.count);
    else if (piece->chosen)
      put_module(*module, out);
    module += piece->chosen;
  }
  VECTOR_EACH (piece, pieces->list)
    if (piece->chosen)
      wire_put(out, piece->is_opened);
}

bool module_copy_get(LLVMContextRef context, struct wire *copy, module_vector *modules,
                     struct error *error) {
  size_t count = wire_get_count(copy);
  struct wire flags = *copy;
  for (size_t i = 0; i < count; i++)
    wire_get_bytes(&flags);
  for (size_t i = 0; i < count; i++) {
    struct wire bitcode = wire_get_bytes(copy);
    LLVMModuleRef module = (wire_left(&flags) && wire_get(&flags) ? module_open : module_parse)(
        context, "its copy", (struct span){bitcode.at, wire_left(&bitcode)}, error);
    if (!module)
      return false;
    VECTOR_PUSH(*modules, module);
  }
  *copy = flags;
  return count || fail(error, "its copy lacks a version of the program");
}
