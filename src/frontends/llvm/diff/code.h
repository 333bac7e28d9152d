// What the files that join two versions into one program share.
#pragma once
#include "frontends/llvm/driver/code.h"

typedef VECTOR(LLVMValueRef) value_list;

struct version_code {
  const char *path;
  module_vector modules;
  LLVMValueRef function; // the one to compare, or main
  value_list variables;  // those that are compared, in the order of the plan
};

// diff_names.c

// Gives each name that the version defines for the linker a suffix, so that the two do not meet.
void diff_rename(const module_vector *modules, const char *suffix);
// The function or variable of that name, or NULL.
LLVMValueRef diff_find_global(LLVMModuleRef module, const char *name);
// What a reference means in its version. That is a declaration if the version does not define it.
LLVMValueRef diff_resolve(const struct version_code *version, LLVMValueRef global);
// Lets `module` refer to a function or a variable that any module defines. A static one gets a name
// of its own, by the count in `exports`.
LLVMValueRef diff_import(LLVMModuleRef module, LLVMValueRef global, unsigned *exports);

// diff_share.c

// Makes the new version use the old one's copy of each function that has not changed. It
// comes after renaming.
void diff_share_functions(struct version_code versions[VERSION_COUNT], unsigned *exports);

// diff_variables.c

// Chooses the static variables that are compared. It comes before planning and renaming.
void diff_pair_variables(struct driver_code *code, struct version_code versions[VERSION_COUNT]);

// diff_calls.c

// Makes a stub, whose body the builder has just begun, report its call and its parameters.
void diff_pass_parameters(struct driver_code *code, const struct stub *stub, LLVMValueRef function);
// Makes calls report the arguments that a stub cannot. It comes before the stubs are added.
void diff_pass_hidden_arguments(const struct driver_code *code);

// diff_files.c

// Adds the compiler's flags that make __FILE__ alike. They are for both versions, which share the
// further inputs.
void diff_map_file_names(const char *const paths[VERSION_COUNT], struct names *names,
                         string_vector *flags);
// The same for a version that is already compiled, in the strings that name a module's own source.
void diff_rename_sources(const struct version_code versions[VERSION_COUNT]);

// diff_tables.c

// Adds the tables of runtime/diff/tables.h, and the function that starts the program.
void diff_add_code(struct driver_code *code, struct version_code versions[VERSION_COUNT]);
