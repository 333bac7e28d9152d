// DWARF's tags for types and their parts, and access to LLVM's nodes for them.
#pragma once
#include <llvm-c/Core.h>
#include <llvm-c/DebugInfo.h>
#include <stdbool.h>
#include <stddef.h>

enum {
  DWARF_ARRAY = 0x01,
  DWARF_CLASS = 0x02,
  DWARF_ENUM = 0x04,
  DWARF_MEMBER = 0x0d,
  DWARF_POINTER = 0x0f,
  DWARF_REFERENCE = 0x10,
  DWARF_STRUCT = 0x13,
  DWARF_FUNCTION = 0x15,
  DWARF_TYPEDEF = 0x16,
  DWARF_UNION = 0x17,
  DWARF_BASE_CLASS = 0x1c,
  DWARF_MEMBER_POINTER = 0x1f,
  DWARF_BASIC = 0x24,
  DWARF_CONST = 0x26,
  DWARF_VARIANT_PART = 0x33,
  DWARF_VOLATILE = 0x35,
  DWARF_RESTRICT = 0x37,
  DWARF_RVALUE_REFERENCE = 0x42,
  DWARF_ATOMIC = 0x47,
};

// A class counts as a struct, and a reference as a pointer.
static inline unsigned type_tag(LLVMMetadataRef node) {
  unsigned tag = LLVMGetDINodeTag(node);
  return tag == DWARF_CLASS                                        ? DWARF_STRUCT
         : tag == DWARF_REFERENCE || tag == DWARF_RVALUE_REFERENCE ? DWARF_POINTER
                                                                   : tag;
}

// Whether an element of a class is a field or a base, at a fixed place in each object.
static inline bool is_data_member(LLVMMetadataRef element) {
  unsigned tag = LLVMGetDINodeTag(element);
  return (tag == DWARF_MEMBER || tag == DWARF_BASE_CLASS) &&
         !(LLVMDITypeGetFlags(element) & (LLVMDIFlagStaticMember | LLVMDIFlagVirtual));
}

// The C API has getters for few of a node's operands.
enum { VARIABLE_SCOPE = 0, VARIABLE_NAME = 1, VARIABLE_TYPE = 3 };

static inline LLVMValueRef as_value(LLVMModuleRef module, LLVMMetadataRef node) {
  return LLVMMetadataAsValue(LLVMGetModuleContext(module), node);
}

static inline unsigned operand_count(LLVMModuleRef module, LLVMMetadataRef node) {
  return node ? LLVMGetMDNodeNumOperands(as_value(module, node)) : 0;
}

static inline LLVMMetadataRef operand_of(LLVMModuleRef module, LLVMMetadataRef node,
                                         unsigned index) {
  LLVMValueRef found =
      index < operand_count(module, node) ? LLVMGetOperand(as_value(module, node), index) : NULL;
  return found ? LLVMValueAsMetadata(found) : NULL;
}
