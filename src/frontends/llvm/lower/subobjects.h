// Tells which addresses in unoptimised code come from an array that lies inside a larger object.
#pragma once
#include "frontends/llvm/lower/builder.h"

// Whether the address is only loaded from and stored to, itself or through fields and elements.
bool is_only_accessed(LLVMValueRef address);
// The array that a getelementptr takes an element of.
struct subobject subobject_indexed(const struct builder *builder, LLVMValueRef address);
// The array that a getelementptr gives the address of, as in `&record.name`, to go elsewhere.
struct subobject subobject_addressed(const struct builder *builder, LLVMValueRef address);

// For a site whose variable has this type.
uint64_t subobject_enclosed_tails(const struct unit *unit, LLVMTypeRef type, bool is_followed);

// The length of the array, whole or not, in `&array[i]` or `array + i` that is not accessed at
// once; 0 for any other address.
uint64_t subobject_stray_length(const struct builder *builder, LLVMValueRef address);

struct constant_subobject {
  struct subobject array;
  bool is_accessed;
  uint64_t offset, index, count; // where the constant is in the array, and its length
};

// For a constant operand of the current instruction.
struct constant_subobject subobject_of_constant(struct builder *builder, LLVMValueRef constant);
