#include "front/llvm/linker.h"

#include <llvm-c/BitReader.h>
#include <llvm-c/Core.h>
#include <string.h>

const char *const linker_allocator[] = {"malloc",   "calloc",         "realloc",       "free",
                                        "memalign", "posix_memalign", "aligned_alloc", NULL};

const char *linker_name(struct linker *linker, LLVMValueRef value) {
  size_t length;
  const char *name = LLVMGetValueName2(value, &length);
  return names_intern_span(linker->names, name, length);
}

static bool is_local(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

static bool is_strong(LLVMValueRef global) { return LLVMGetLinkage(global) == LLVMExternalLinkage; }

static void enter_symbol(struct linker *linker, struct map *symbols, LLVMValueRef global,
                         string_vector *wanted) {
  if (is_local(global) || LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage)
    return;
  const char *name = linker_name(linker, global);
  if (LLVMIsDeclaration(global)) {
    if (wanted && is_strong(global))
      VECTOR_PUSH(*wanted, name);
    return;
  }
  uint64_t *slot = map_slot(symbols, (uintptr_t)name);
  if (!*slot || (is_strong(global) && !is_strong((LLVMValueRef)*slot)))
    *slot = (uintptr_t)global;
}

// Adds what the module defines to `symbols`, and what it only declares to `wanted`, if given.
static void enter_module(struct linker *linker, struct map *symbols, LLVMModuleRef module,
                         string_vector *wanted) {
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    enter_symbol(linker, symbols, at, wanted);
  for (LLVMValueRef at = LLVMGetFirstGlobal(module); at; at = LLVMGetNextGlobal(at))
    enter_symbol(linker, symbols, at, wanted);
  for (LLVMValueRef at = LLVMGetFirstGlobalAlias(module); at; at = LLVMGetNextGlobalAlias(at))
    enter_symbol(linker, symbols, at, wanted);
}

static void load_member(struct linker *linker, const char *name, string_vector *wanted) {
  if (map_find(&linker->runtime_symbols, (uintptr_t)name))
    return;
  struct archive_member member = archive_find(&linker->archive, name);
  if (!member.bytes || (*map_slot(&linker->loaded, (uintptr_t)member.bytes))++)
    return;
  LLVMMemoryBufferRef buffer =
      LLVMCreateMemoryBufferWithMemoryRangeCopy(member.bytes, member.size, name);
  LLVMModuleRef module;
  if (LLVMParseBitcodeInContext2(LLVMGetModuleContext(linker->user), buffer, &module)) {
    linker->damaged = true;
  } else {
    VECTOR_PUSH(linker->members, module);
    enter_module(linker, &linker->runtime_symbols, module, wanted);
  }
  LLVMDisposeMemoryBuffer(buffer);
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

static bool is_allocator(const char *name) {
  for (const char *const *at = linker_allocator; *at; at++)
    if (strcmp(*at, name) == 0)
      return true;
  return false;
}

LLVMValueRef linker_resolve(struct linker *linker, LLVMValueRef global) {
  if (is_local(global))
    return global;
  const char *name = linker_name(linker, global);
  bool from_user = LLVMGetGlobalParent(global) == linker->user;
  LLVMValueRef users = linker_user_symbol(linker, name);
  if (users && (from_user || is_allocator(name) ||
                (LLVMIsAGlobalVariable(users) && LLVMIsAGlobalVariable(global))))
    return users;
  LLVMValueRef runtimes = from_user || LLVMGetLinkage(global) != LLVMExternalWeakLinkage
                              ? linker_runtime_symbol(linker, name)
                              : (LLVMValueRef)map_get(&linker->runtime_symbols, (uintptr_t)name);
  if (runtimes || users)
    return runtimes ? runtimes : users;
  return LLVMIsDeclaration(global) ? NULL : global; // an inline definition is better than none
}

bool linker_init(struct linker *linker, LLVMModuleRef user, const char *archive_path,
                 struct names *names, struct error *error) {
  *linker = (struct linker){.user = user, .names = names};
  enter_module(linker, &linker->user_symbols, user, NULL);
  return archive_open(&linker->archive, archive_path, error);
}

void linker_free(struct linker *linker) {
  VECTOR_EACH (member, linker->members)
    LLVMDisposeModule(*member);
  LLVMDisposeModule(linker->user);
  VECTOR_FREE(linker->members);
  map_free(&linker->loaded);
  map_free(&linker->user_symbols);
  map_free(&linker->runtime_symbols);
  archive_close(&linker->archive);
}
