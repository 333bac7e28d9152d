#include "frontends/llvm/lower/helpers.h"

#include "base/text.h"
#include "compiler/unwind.h"
#include "frontends/llvm/lower/builder.h"

#include <string.h>

static void link_libm(struct unit *unit, const char *stem, unsigned width) {
  linker_runtime_symbol(unit->linker, libm_name(unit, stem, width == 16 ? 32 : width));
}

static void link_intrinsic(struct unit *unit, LLVMValueRef intrinsic, const char *name,
                           string_vector *needs) {
  const char *stem =
      numeric_libm_stem(LLVMGetGlobalParent(intrinsic), intrinsic_unconstrained(name));
  if (stem && LLVMCountParams(intrinsic))
    link_libm(unit, stem, type_width(unit, LLVMTypeOf(LLVMGetParam(intrinsic, 0))));
  if (text_starts_with(name, "x86.") || strcmp(name, "readcyclecounter") == 0)
    assembly_list_needs(name, needs);
  char *function = intrinsic_runtime_name(name);
  linker_runtime_symbol(unit->linker, function);
  free(function);
}

static int compare_texts(const void *left, const void *right) {
  return strcmp(*(const char *const *)left, *(const char *const *)right);
}

// In an order that does not depend on which bodies have been read. Frees the vector.
static void link_needs(struct unit *unit, string_vector *needs) {
  if (needs->count)
    qsort((void *)needs->at, needs->count, sizeof *needs->at, compare_texts);
  VECTOR_EACH (name, *needs)
    linker_runtime_symbol(unit->linker, *name);
  VECTOR_FREE(*needs);
}

void helpers_link(struct unit *unit, LLVMModuleRef module) {
  string_vector needs = {0};
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at)) {
    const char *name = LLVMIsDeclaration(at) ? LLVMGetValueName2(at, &(size_t){0}) : "";
    if (text_starts_with(name, "llvm."))
      link_intrinsic(unit, at, name + strlen("llvm."), &needs);
    else if (strstr(name, "_personality"))
      linker_runtime_symbol(unit->linker, UNWIND_LAND);
    else if (is_setjmp(name) && LLVMCountParams(at) != 1)
      linker_runtime_symbol(unit->linker, "__kernel_after_sigsetjmp");
  }
  link_needs(unit, &needs);
}

void helpers_link_assembly(struct unit *unit) {
  string_vector needs = {0};
  VECTOR_EACH (module, unit->linker->users)
    assembly_list_module_needs(*module, &needs);
  VECTOR_EACH (module, unit->linker->members)
    if (map_get(&unit->linker->is_library, (uintptr_t)*module))
      assembly_list_module_needs(*module, &needs);
  link_needs(unit, &needs);
}

void helpers_link_common(struct unit *unit) {
  link_libm(unit, REMAINDER_STEM, 32);
  link_libm(unit, REMAINDER_STEM, 64);
  link_libm(unit, REMAINDER_STEM, 80);
}

void helpers_add_texts(struct unit *unit) {
  unit->undefined_result_text = symbol_text(unit, "it uses an undefined result");
}
