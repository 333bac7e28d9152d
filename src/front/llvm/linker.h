// Binds names to definitions, in the user's module or in the runtime's archive.
//
// Members are loaded as a static linker loads them, each with all that it names, but are never
// merged: copying IR between modules would cost more than lowering the few functions that run.
#pragma once
#include "base/names.h"
#include "base/vector.h"
#include "front/llvm/archive.h"

#include <llvm-c/Types.h>

struct linker {
  LLVMModuleRef user;
  struct names *names;
  struct archive archive;
  VECTOR(LLVMModuleRef) members;
  struct map loaded;                        // members, by the address of their bytes
  struct map user_symbols, runtime_symbols; // from interned name to definition
  bool damaged;                             // a member could not be read
};

// Takes the module over, even if it fails.
bool linker_init(struct linker *linker, LLVMModuleRef user, const char *archive_path,
                 struct names *names, struct error *error);
void linker_free(struct linker *linker);

const char *linker_name(struct linker *linker, LLVMValueRef value);
// The function, variable or alias that a reference to `global` means, or NULL. The user's
// definitions come first; but, as with a shared libc, the runtime keeps calling its own functions,
// the allocator apart. A weak definition in the runtime is final only once no more members load.
LLVMValueRef linker_resolve(struct linker *linker, LLVMValueRef global);
LLVMValueRef linker_user_symbol(struct linker *linker, const char *name);
LLVMValueRef linker_runtime_symbol(struct linker *linker, const char *name);

// The functions that the user can replace for the runtime too. The list ends with NULL.
extern const char *const linker_allocator[];
