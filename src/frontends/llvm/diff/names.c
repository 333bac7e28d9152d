// Keeps two versions' names apart, and lets one module call into another.
#include "frontends/llvm/diff/code.h"

#include "base/text.h"
#include "frontends/llvm/diff/load.h"

#include <llvm-c/Comdat.h>
#include <string.h>

#define SHARED_SUFFIX ".shared"

size_t diff_own_length(const char *name) {
  const char *dot = strchr(name, '.');
  bool is_added = dot && (!strcmp(dot, DIFF_OLD_SUFFIX) || !strcmp(dot, DIFF_NEW_SUFFIX) ||
                          text_starts_with(dot, SHARED_SUFFIX));
  return is_added ? (size_t)(dot - name) : strlen(name);
}

static const char *name_of(LLVMValueRef global) { return LLVMGetValueName2(global, &(size_t){0}); }

static bool is_local(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

// Frees the name.
static void rename_to(LLVMValueRef global, char *name) {
  LLVMSetValueName2(global, name, strlen(name));
  free(name);
}

static bool is_own_definition(LLVMValueRef global) {
  return !is_local(global) && !LLVMIsDeclaration(global) &&
         LLVMGetLinkage(global) != LLVMAvailableExternallyLinkage &&
         !text_starts_with(name_of(global), DRIVER_PREFIX) &&
         !text_starts_with(name_of(global), "llvm.");
}

void diff_rename(const module_vector *modules, const char *suffix) {
  struct names names = {0};
  struct map defined = {0};
  VECTOR_EACH (module, *modules)
    MODULE_EACH (global, *module)
      if (is_own_definition(global))
        map_put(&defined, (uintptr_t)names_intern(&names, name_of(global)), true);
  VECTOR_EACH (module, *modules)
    MODULE_EACH (global, *module) {
      // An inline function of one version may have no other definition.
      if (LLVMIsAFunction(global) && LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage &&
          !driver_is_from_system_header(global))
        LLVMSetLinkage(global, LLVMInternalLinkage);
      if (is_local(global) || !map_find(&defined, (uintptr_t)names_intern(&names, name_of(global))))
        continue;
      rename_to(global, xformat("%s%s", name_of(global), suffix));
      if (!LLVMIsAGlobalAlias(global))
        LLVMSetComdat(global, NULL);
    }
  map_free(&defined);
  names_free(&names);
}

LLVMValueRef diff_find_global(LLVMModuleRef module, const char *name) {
  LLVMValueRef function = LLVMGetNamedFunction(module, name);
  return function ? function : LLVMGetNamedGlobal(module, name);
}

LLVMValueRef diff_resolve(const struct version_code *version, LLVMValueRef global) {
  if (is_local(global))
    return global;
  LLVMValueRef weak = NULL;
  VECTOR_EACH (module, version->modules) {
    LLVMValueRef found = diff_find_global(*module, name_of(global));
    if (!found || !is_own_definition(found))
      continue;
    if (LLVMGetLinkage(found) == LLVMExternalLinkage)
      return found;
    weak = weak ? weak : found;
  }
  return weak ? weak : global;
}

LLVMValueRef diff_import(LLVMModuleRef module, LLVMValueRef global, unsigned *exports) {
  if (LLVMGetGlobalParent(global) == module)
    return global;
  if (is_local(global)) {
    rename_to(global, xformat("%s" SHARED_SUFFIX "%u", name_of(global), ++*exports));
    LLVMSetLinkage(global, LLVMExternalLinkage);
  }
  LLVMValueRef declared = diff_find_global(module, name_of(global));
  if (declared)
    return declared;
  LLVMTypeRef type = LLVMGlobalGetValueType(global);
  return LLVMIsAFunction(global) ? LLVMAddFunction(module, name_of(global), type)
                                 : LLVMAddGlobal(module, type, name_of(global));
}
