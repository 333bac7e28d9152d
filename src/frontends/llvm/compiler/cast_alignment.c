// The IR does not say to which type a pointer was cast, but the debug information lists the types
// of all casts. An access is left as it is if one of those would excuse it.
#include "frontends/llvm/compiler/cast_alignment.h"

#include "frontends/llvm/debug/dwarf.h"
#include "frontends/llvm/versions.h"

#include <llvm-c/Target.h>

enum { UNIT_RETAINED_TYPES = 5, MOST_BYTES_IN_REGISTERS = 16 };

// Each has a bit for every size of access, which is a power of two.
struct casts {
  uint64_t aligned;
  uint64_t excused;
  bool has_structure;
};

// A member of a union needs no address of its own, and a small struct is passed as numbers.
static void add_cast(struct casts *casts, LLVMModuleRef module, LLVMMetadataRef type) {
  bool is_pointer = false, has_own_alignment = false;
  for (; type && LLVMGetMetadataKind(type) == LLVMDIDerivedTypeMetadataKind &&
         !(is_pointer && type_tag(type) == DWARF_POINTER);
       type = operand_of(module, type, TYPE_BASE)) {
    has_own_alignment |= LLVMDITypeGetAlignInBits(type) != 0;
    is_pointer |= type_tag(type) == DWARF_POINTER;
  }
  if (!is_pointer || !type)
    return;
  unsigned tag = type_tag(type);
  uint64_t size = LLVMDITypeGetSizeInBits(type) / 8;
  casts->has_structure |= tag == DWARF_STRUCT;
  if (tag == DWARF_UNION || tag == DWARF_ARRAY ||
      (tag == DWARF_STRUCT && size && size <= MOST_BYTES_IN_REGISTERS))
    casts->excused |= size >= MOST_BYTES_IN_REGISTERS ? UINT64_MAX : 2 * size - 1;
  else if (has_own_alignment || LLVMDITypeGetAlignInBits(type))
    casts->excused |= tag == DWARF_STRUCT ? 0 : size;
  else if (tag != DWARF_STRUCT)
    casts->aligned |= size;
}

// Whether the pointer is that of a variable, moved in steps that are narrower than the access.
static bool is_moved_variable(LLVMTargetDataRef layout, LLVMValueRef pointer, uint64_t size) {
  LLVMValueRef at = pointer;
  while (LLVMIsAGetElementPtrInst(at) ||
         (LLVMIsAConstantExpr(at) && LLVMGetConstOpcode(at) == LLVMGetElementPtr)) {
    LLVMTypeRef step = LLVMGetGEPSourceElementType(at);
    while (LLVMGetTypeKind(step) == LLVMArrayTypeKind)
      step = LLVMGetElementType(step);
    if (LLVMGetTypeKind(step) == LLVMStructTypeKind ||
        (at == pointer && LLVMABISizeOfType(layout, step) >= size))
      return false;
    at = LLVMGetOperand(at, 0);
  }
  return at != pointer && (LLVMIsAAllocaInst(at) || LLVMIsAGlobalVariable(at)) &&
         LLVMGetAlignment(at) >= size;
}

// The address of a global's first member is folded into a constant that does not show the struct.
static void restore(const struct casts *casts, LLVMTargetDataRef layout, LLVMValueRef access) {
  bool stores = LLVMIsAStoreInst(access);
  LLVMValueRef pointer = LLVMGetOperand(access, stores);
  LLVMTypeRef type = LLVMTypeOf(stores ? LLVMGetOperand(access, 0) : access);
  unsigned size = LLVMABIAlignmentOfType(layout, type);
  if (LLVMGetAlignment(access) < size && size & casts->aligned & ~casts->excused &&
      LLVMGetTypeKind(type) != LLVMVectorTypeKind &&
      !(casts->has_structure && LLVMIsConstant(pointer)) &&
      is_moved_variable(layout, pointer, size))
    LLVMSetAlignment(access, size);
}

void cast_alignment_restore(LLVMModuleRef module) {
  LLVMValueRef unit;
  if (LLVMGetNamedMetadataNumOperands(module, "llvm.dbg.cu") != 1)
    return;
  LLVMGetNamedMetadataOperands(module, "llvm.dbg.cu", &unit);
  LLVMMetadataRef types = operand_of(module, LLVMValueAsMetadata(unit), UNIT_RETAINED_TYPES);
  struct casts casts = {0};
  for (unsigned i = 0; i < operand_count(module, types); i++)
    add_cast(&casts, module, operand_of(module, types, i));
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function && casts.aligned > 1;
       function = LLVMGetNextFunction(function))
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
      for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
        if (LLVMIsALoadInst(at) || LLVMIsAStoreInst(at))
          restore(&casts, LLVMGetModuleDataLayout(module), at);
}
