#include "frontends/llvm/linker.h"

#include "frontends/llvm/debug/demangle.h"
#include "frontends/llvm/input/library_mark.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <string.h>

const char *const linker_allocator[] = {"malloc",   "calloc",         "realloc",       "free",
                                        "memalign", "posix_memalign", "aligned_alloc", NULL};

bool linker_is_users(const struct linker *linker, LLVMValueRef global) {
  return map_get(&linker->is_user, (uintptr_t)LLVMGetGlobalParent(global));
}

bool linker_is_librarys(const struct linker *linker, LLVMValueRef global) {
  return map_get(&linker->is_library, (uintptr_t)LLVMGetGlobalParent(global));
}

bool linker_is_plugin(const struct linker *linker, LLVMModuleRef module) {
  return map_get(&linker->is_plugin, (uintptr_t)module);
}

const char *linker_name(struct linker *linker, LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return names_intern_span(linker->names, name, length);
}

bool global_is_local(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

static bool is_strong(LLVMValueRef global) { return LLVMGetLinkage(global) == LLVMExternalLinkage; }

// A strong definition comes first, then the largest tentative one, then the first weak one.
static uint64_t precedence(LLVMValueRef definition) {
  if (LLVMGetLinkage(definition) != LLVMCommonLinkage)
    return is_strong(definition) ? UINT64_MAX : 0;
  return 1 + LLVMABISizeOfType(LLVMGetModuleDataLayout(LLVMGetGlobalParent(definition)),
                               LLVMGlobalGetValueType(definition));
}

static void enter_symbol(struct linker *linker, struct map *symbols, LLVMValueRef global,
                         string_vector *wanted) {
  if (global_is_local(global) || LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage)
    return;
  const char *name = linker_name(linker, global);
  if (LLVMIsDeclaration(global)) {
    if (wanted && is_strong(global))
      VECTOR_PUSH(*wanted, name);
    return;
  }
  uint64_t *slot = map_slot(symbols, (uintptr_t)name);
  if (!*slot || precedence(global) > precedence((LLVMValueRef)*slot))
    *slot = (uintptr_t)global;
}

// Adds what the module defines to `symbols`, and what it only declares to `wanted`, if given.
static void enter_module(struct linker *linker, struct map *symbols, LLVMModuleRef module,
                         string_vector *wanted) {
  MODULE_EACH (global, module)
    enter_symbol(linker, symbols, global, wanted);
}

static void load_member(struct linker *linker, const char *name, string_vector *wanted) {
  if (linker->is_closed || map_find(&linker->runtime_symbols, (uintptr_t)name))
    return;
  struct archive_member member = {0};
  size_t searched = 0;
  while (!member.bytes && searched < linker->archives.count)
    member = archive_find(&linker->archives.at[searched++], name);
  if (!member.bytes || (*map_slot(&linker->loaded, (uintptr_t)member.bytes))++)
    return;
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRangeCopy(member.bytes, member.size, name);
  LLVMModuleRef module;
  if (LLVMGetBitcodeModuleInContext2(linker->context, buffer, &module)) {
    linker->damaged = true;
    LLVMDisposeMemoryBuffer(buffer);
  } else {
    VECTOR_PUSH(linker->members, module);
    map_put(&linker->is_library, (uintptr_t)module, searched > 1);
    enter_module(linker, &linker->runtime_symbols, module, wanted);
  }
}

LLVMValueRef linker_runtime_symbol(struct linker *linker, const char *name) {
  name = names_intern(linker->names, name);
  string_vector wanted = {0};
  load_member(linker, name, &wanted);
  for (size_t i = 0; i < wanted.count; i++)
    load_member(linker, wanted.at[i], &wanted);
  VECTOR_FREE(wanted);
  return (LLVMValueRef)map_get(&linker->runtime_symbols, (uintptr_t)name);
}

LLVMValueRef linker_user_symbol(struct linker *linker, const char *name) {
  return (LLVMValueRef)map_get(&linker->user_symbols, (uintptr_t)names_intern(linker->names, name));
}

LLVMValueRef linker_find_function(const module_vector *modules, const char *name) {
  VECTOR_EACH (module, *modules) {
    LLVMValueRef function = LLVMGetNamedFunction(*module, name);
    if (function && !LLVMIsDeclaration(function) && !global_is_local(function))
      return function;
  }
  return NULL;
}

static bool is_allocator(const char *name) {
  for (const char *const *at = linker_allocator; *at; at++)
    if (strcmp(*at, name) == 0)
      return true;
  return false;
}

// An inline function or a template is shared with the program, if that has it too.
static bool is_plugins_own(struct linker *linker, LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  if (!linker_is_plugin(linker, LLVMGetGlobalParent(global)) || LLVMIsDeclaration(global) ||
      linkage == LLVMAvailableExternallyLinkage)
    return false;
  return (linkage != LLVMLinkOnceODRLinkage && linkage != LLVMWeakODRLinkage) ||
         !linker_user_symbol(linker, linker_name(linker, global));
}

LLVMValueRef linker_resolve(struct linker *linker, LLVMValueRef global) {
  if (global_is_local(global) || is_plugins_own(linker, global))
    return global;
  const char *name = linker_name(linker, global);
  LLVMModuleRef module = LLVMGetGlobalParent(global);
  if (linker_is_plugin(linker, module) && LLVMGetNamedFunction(module, "main"))
    return linker_runtime_symbol(linker, name); // another program has nothing of the first's
  bool from_user = linker_is_users(linker, global);
  if (!from_user && strcmp(name, "main") == 0)
    return linker->main;
  LLVMValueRef users = linker_user_symbol(linker, name);
  if (users && (from_user || is_allocator(name) || (name_is_mangled(name) && is_strong(users)) ||
                (LLVMIsAGlobalVariable(users) && LLVMIsAGlobalVariable(global))))
    return users;
  LLVMValueRef runtimes = from_user || LLVMGetLinkage(global) != LLVMExternalWeakLinkage
                              ? linker_runtime_symbol(linker, name)
                              : (LLVMValueRef)map_get(&linker->runtime_symbols, (uintptr_t)name);
  if (runtimes || users)
    return runtimes ? runtimes : users;
  return LLVMIsDeclaration(global) ? NULL : global; // an inline definition is better than none
}

bool linker_init(struct linker *linker, const module_vector *users, const string_vector *archives,
                 struct names *names, struct error *error) {
  *linker = (struct linker){.context = LLVMGetModuleContext(users->at[0]), .names = names};
  VECTOR_EACH (module, *users) {
    VECTOR_PUSH(linker->users, *module);
    map_put(&linker->is_user, (uintptr_t)*module, true);
    if (library_mark_of(*module).kind == LIBRARY_PLUGIN)
      map_put(&linker->is_plugin, (uintptr_t)*module, true);
    else
      enter_module(linker, &linker->user_symbols, *module, NULL);
  }
  VECTOR_EACH (path, *archives) {
    VECTOR_PUSH(linker->archives, (struct archive){0});
    if (!archive_open(&VECTOR_LAST(linker->archives), *path, error))
      return false;
  }
  return true;
}

void linker_free(struct linker *linker) {
  VECTOR_FREE(linker->users);
  map_free(&linker->is_user);
  map_free(&linker->is_plugin);
  map_free(&linker->loaded);
  VECTOR_FREE(linker->members);
  map_free(&linker->user_symbols);
  map_free(&linker->runtime_symbols);
  map_free(&linker->is_library);
  VECTOR_EACH (archive, linker->archives)
    archive_close(archive);
  VECTOR_FREE(linker->archives);
}
