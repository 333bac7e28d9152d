// Binds names to definitions, in the user's modules or in the runtime's archive.
//
// Members are loaded as a static linker loads them, each with all that it names. Modules are never
// merged: copying IR between them would cost more than lowering the few functions that run.
#pragma once
#include "base/names.h"
#include "base/vector.h"
#include "frontends/llvm/input/archive.h"
#include "frontends/llvm/input/module.h"

struct linker {
  LLVMContextRef context; // owns all the modules
  module_vector users;
  struct map is_user, is_plugin; // by module
  struct names *names;
  LLVMValueRef main;                        // what the runtime's call of main means
  VECTOR(struct archive) archives;          // libc first, and then the libraries of other languages
  struct map is_library;                    // by member: whether it is from one of those
  struct map loaded;                        // members, by the address of their bytes
  struct map user_symbols, runtime_symbols; // from interned name to definition
  module_vector members;                    // in the order of loading
  bool is_closed;                           // no more are loaded
  bool damaged;                             // a member could not be read
};

// There is at least one of the user's modules. The linker must be freed even after a failure.
bool linker_init(struct linker *linker, const module_vector *users, const string_vector *archives,
                 struct names *names, struct error *error);
void linker_free(struct linker *linker);

bool linker_is_users(const struct linker *linker, LLVMValueRef global);
// Whether it is from the compiled part of the standard library of C++ or Rust.
bool linker_is_librarys(const struct linker *linker, LLVMValueRef global);
// What such a module defines is its own, and only dlsym leads there.
bool linker_is_plugin(const struct linker *linker, LLVMModuleRef module);
bool global_is_local(LLVMValueRef global);
const char *linker_name(struct linker *linker, LLVMValueRef value);
// The function, variable or alias that a reference to `global` means, or NULL. The user's
// definitions come first; but, as with a shared libc, the runtime keeps calling its own functions,
// the allocator and mangled names apart. A weak definition in the runtime is final only once no
// more members load.
LLVMValueRef linker_resolve(struct linker *linker, LLVMValueRef global);
LLVMValueRef linker_user_symbol(struct linker *linker, const char *name);
LLVMValueRef linker_runtime_symbol(struct linker *linker, const char *name);

// The first definition of the function that is not static, or NULL. It needs no linker.
LLVMValueRef linker_find_function(const module_vector *modules, const char *name);

// The functions that the user can replace for the runtime too. The list ends with NULL.
extern const char *const linker_allocator[];
