#include "frontends/llvm/libraries/standard.h"

#include "base/text.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/debug/demangle.h"

#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <string.h>

bool module_is_rust(LLVMModuleRef module) {
  static const char producer[] = "rustc version";
  LLVMValueRef node;
  if (LLVMGetNamedMetadataNumOperands(module, "llvm.ident") != 1)
    return false;
  LLVMGetNamedMetadataOperands(module, "llvm.ident", &node);
  unsigned length = 0;
  const char *text = LLVMGetMDNodeNumOperands(node) && LLVMGetOperand(node, 0)
                         ? LLVMGetMDString(LLVMGetOperand(node, 0), &length)
                         : NULL;
  return length > strlen(producer) && memcmp(text, producer, strlen(producer)) == 0;
}

enum source_language module_language(LLVMModuleRef module) {
  if (module_is_rust(module))
    return SOURCE_RUST;
  MODULE_EACH (global, module) {
    const char *name = LLVMGetValueName2(global, &(size_t){0});
    if (*name == '_' &&
        (name[1] == 'Z' || FLAG_IS(name, "__gxx_*", "__cxa_*throw", "__cxa_demangle")))
      return SOURCE_CXX;
  }
  return SOURCE_C;
}

bool modules_have_language(const module_vector *modules, enum source_language language) {
  VECTOR_EACH (module, *modules)
    if (module_language(*module) == language)
      return true;
  return false;
}

static bool is_systems_path(const char *path) {
  return FLAG_IS(path, "/usr/include/*", "/usr/lib/*", "/usr/bin/../lib/*", "/bin/../lib/*",
                 (RUST_LIBRARY_FOLDER "*"), "/rust/deps/*", "/usr/src/rustc-*",
                 "*/lib/rustlib/src/rust/*", "*/rust/libfuzzer_sys/lib.rs", "*/include/tine.h");
}

bool file_is_systems(LLVMMetadataRef file) {
  unsigned length, folder_length;
  const char *name = LLVMDIFileGetFilename(file, &length),
             *folder = LLVMDIFileGetDirectory(file, &folder_length);
  bool is_relative = length && *name != '/';
  char *path = xformat("%.*s%s%.*s", is_relative ? (int)folder_length : 0, folder,
                       is_relative ? "/" : "", (int)length, name);
  bool is_systems = is_systems_path(path);
  free(path);
  return is_systems;
}

// Without debug information the name must tell.
bool function_is_standard(LLVMValueRef function) {
  const char *name = LLVMGetValueName2(function, &(size_t){0});
  LLVMMetadataRef subprogram = LLVMGetSubprogram(function);
  LLVMMetadataRef file = subprogram ? LLVMDIScopeGetFile(subprogram) : NULL;
  if (!name_is_mangled(name) && !(file && module_is_rust(LLVMGetGlobalParent(function))))
    return !file && (strcmp(name, "__clang_call_terminate") == 0 ||
                     module_is_rust(LLVMGetGlobalParent(function)));
  if (!file)
    return FLAG_IS(name, "_ZS[tabsiod]*", "_ZNS[tabsiod]*", "_ZNKS[tabsiod]*", "_ZN9__gnu_cxx*",
                   "_ZNK9__gnu_cxx*", "_ZN4tine*");
  return file_is_systems(file);
}
