// Recognises the types of the standard libraries of C++ and Rust that a driver can make.
#pragma once
#include "ir/c_types.h"

#include <llvm-c/Types.h>

struct library_type {
  enum c_container container;
  LLVMMetadataRef element; // of a container
  uint64_t data, size;     // the offsets of its pointer to those, and of their number
  bool is_opaque;          // it is no container, and only the library knows which bytes are valid
};

// `node` is a structure or a class. All is zero for one of the user's own.
struct library_type library_type_of(LLVMModuleRef module, LLVMMetadataRef node);
