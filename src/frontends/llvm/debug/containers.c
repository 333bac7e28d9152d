#include "frontends/llvm/debug/containers.h"

#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/debug/dwarf.h"
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/versions.h"

#include <string.h>

enum { TYPE_SCOPE = 1, TYPE_TEMPLATE_PARAMETERS = TYPE_ELEMENTS + 2, PARAMETER_TYPE = 1 };
enum { WORD = 8 };

static bool is_in_std(LLVMModuleRef module, LLVMMetadataRef node) {
  LLVMMetadataRef scope = operand_of(module, node, TYPE_SCOPE), file = LLVMDIScopeGetFile(node);
  return scope && LLVMGetMetadataKind(scope) != LLVMDIFileMetadataKind &&
         (!file || file_is_systems(file));
}

static struct library_type type_of_cxx(LLVMModuleRef module, LLVMMetadataRef node,
                                       const char *name) {
  LLVMMetadataRef parameter =
      operand_of(module, operand_of(module, node, TYPE_TEMPLATE_PARAMETERS), 0);
  LLVMMetadataRef element = operand_of(module, parameter, PARAMETER_TYPE);
  uint64_t words = LLVMDITypeGetSizeInBits(node) / 8 / WORD;
  if (element && words == 4 && FLAG_IS(name, "basic_string<char, *"))
    return (struct library_type){C_STRING, element, 0, WORD, false};
  if (element && words == 3 && FLAG_IS(name, "vector<*, std::allocator<*"))
    return (struct library_type){C_VECTOR, element, 0, WORD, false};
  if (element && words == 2 && FLAG_IS(name, "span<*"))
    return (struct library_type){C_VIEW, element, 0, WORD, false};
  if (element && words == 2 && FLAG_IS(name, "basic_string_view<*"))
    return (struct library_type){C_VIEW, element, WORD, 0, false};
  return (struct library_type){.is_opaque = !FLAG_IS(name, "array<*", "pair<*", "__pair_base<*")};
}

// rustc may order fields as it likes, and an enum's valid bytes depend on its variant.
static struct library_type type_of_rust(LLVMModuleRef module, LLVMMetadataRef node,
                                        const char *name) {
  LLVMMetadataRef first = operand_of(module, operand_of(module, node, TYPE_ELEMENTS), 0);
  if (first && FLAG_IS(name, "&[[]*", "&mut [[]*"))
    return (struct library_type){
        C_VIEW, operand_of(module, operand_of(module, first, TYPE_BASE), TYPE_BASE), 0, WORD,
        false};
  return (struct library_type){.is_opaque = (first && type_tag(first) == DWARF_VARIANT_PART) ||
                                            FLAG_IS(name, "&*", "String", "*<*")};
}

struct library_type library_type_of(LLVMModuleRef module, LLVMMetadataRef node) {
  size_t length;
  const char *text = LLVMDITypeGetName(node, &length);
  char *name = xformat("%.*s", (int)length, length ? text : "");
  struct library_type type = module_is_rust(module)              ? type_of_rust(module, node, name)
                             : is_in_std(module, node) && length ? type_of_cxx(module, node, name)
                                                                 : (struct library_type){0};
  free(name);
  return type;
}
