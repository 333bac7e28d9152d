// Makes __FILE__ the same in both versions: their folders are dropped from it, and a file that only
// the new version has takes the name of the one that it replaces.
#include "base/system/file.h"
#include "frontends/llvm/diff/code.h"
#include "store/sources/source_language.h"

#include <string.h>

static void add_mapping(string_vector *flags, struct names *names, const char *from,
                        const char *to) {
  if (*from && !strchr(from, '=')) // clang splits the flag at its first '='
    VECTOR_PUSH(*flags, names_adopt(names, xformat("-fmacro-prefix-map=%s=%s", from, to)));
}

void diff_map_file_names(const char *const paths[VERSION_COUNT], struct names *names,
                         string_vector *flags) {
  add_mapping(flags, names, "./", "");
  for (enum version which = 0; which < VERSION_COUNT; which++) {
    const char *forms[] = {paths[which], names_adopt(names, file_absolute(paths[which])),
                           file_base_name(paths[which])};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
      size_t folder_length = (size_t)(file_base_name(forms[i]) - forms[i]);
      if (source_language_of(paths[VERSION_OLD]) && source_language_of(forms[i]))
        add_mapping(flags, names, forms[i], file_base_name(paths[VERSION_OLD]));
      add_mapping(flags, names, names_intern_span(names, forms[i], folder_length), "");
    }
  }
}

static const char *source_of(LLVMModuleRef module) {
  return LLVMGetSourceFileName(module, &(size_t){0});
}

static bool has_namesake(const struct version_code *version, LLVMModuleRef module) {
  VECTOR_EACH (own, version->modules)
    if (!strcmp(file_base_name(source_of(*own)), file_base_name(source_of(module))))
      return true;
  return false;
}

static bool is_literal(LLVMValueRef global, const char *text) {
  LLVMValueRef value = LLVMGetInitializer(global);
  if (!value || !LLVMIsGlobalConstant(global) || LLVMGetLinkage(global) != LLVMPrivateLinkage ||
      !LLVMIsAConstantDataSequential(value) || !LLVMIsConstantString(value))
    return false;
  size_t size;
  const char *bytes = LLVMGetAsString(value, &size);
  return size == strlen(text) + 1 && !memcmp(bytes, text, size);
}

static void rename_source(LLVMModuleRef module, const char *name) {
  LLVMValueRef old = LLVMGetFirstGlobal(module);
  while (old && !is_literal(old, source_of(module)))
    old = LLVMGetNextGlobal(old);
  if (!old)
    return;
  LLVMValueRef text =
      LLVMConstStringInContext2(LLVMGetModuleContext(module), name, strlen(name), false);
  LLVMValueRef new = LLVMAddGlobal(module, LLVMTypeOf(text), ".file");
  LLVMSetInitializer(new, text);
  LLVMSetGlobalConstant(new, true);
  LLVMSetLinkage(new, LLVMPrivateLinkage);
  LLVMReplaceAllUsesWith(old, new);
  LLVMDeleteGlobal(old);
}

void diff_rename_sources(const struct version_code versions[VERSION_COUNT]) {
  const struct version_code *old = &versions[VERSION_OLD], *new = &versions[VERSION_NEW];
  size_t replaced = 0;
  VECTOR_EACH (module, new->modules) {
    LLVMModuleRef named = *module;
    for (; named == *module && !has_namesake(old, *module) && replaced < old->modules.count;
         replaced++)
      if (!has_namesake(new, old->modules.at[replaced]))
        named = old->modules.at[replaced];
    if (!source_language_of(new->path))
      rename_source(*module, file_base_name(source_of(named)));
  }
  VECTOR_EACH (module, old->modules)
    if (!source_language_of(old->path))
      rename_source(*module, file_base_name(source_of(*module)));
}
