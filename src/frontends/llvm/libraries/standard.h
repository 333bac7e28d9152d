// Tells the standard libraries of C++ and Rust from the user's code. Their templates and generics
// are compiled into the user's own modules.
#pragma once
#include "frontends/llvm/input/module.h"
#include "store/sources/source_language.h"

// What compiled Tine's own crates says that their source is.
#define RUST_LIBRARY_FOLDER "/rustc/"

// SOURCE_C for any module that shows no sign of the others.
enum source_language module_language(LLVMModuleRef module);
bool modules_have_language(const module_vector *modules, enum source_language language);
bool module_is_rust(LLVMModuleRef module);

// Whether a DIFile is a system header, or part of Rust's library.
bool file_is_systems(LLVMMetadataRef file);
// Whether it is a function of C++ or Rust, with a body that has been read, from such a file.
bool function_is_standard(LLVMValueRef function);
