// LLVM's types, as lists of scalars.
#include "frontends/llvm/unit.h"

#include <string.h>

enum { MAX_LEAVES = 4096, MAX_SCALAR_WIDTH = TERM_MAX_WIDTH / 2 };

unsigned type_width(const struct unit *unit, LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type);
  case LLVMPointerTypeKind: return unit->pointer_width;
  case LLVMHalfTypeKind:
  case LLVMBFloatTypeKind: return 16;
  case LLVMFloatTypeKind: return 32;
  case LLVMDoubleTypeKind: return 64;
  case LLVMX86_FP80TypeKind: return 80;
  case LLVMFP128TypeKind: return 128;
  case LLVMVectorTypeKind: return type_width(unit, LLVMGetElementType(type));
  default: return 0;
  }
}

unsigned type_lanes(LLVMTypeRef type) {
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
}

uint64_t type_size(const struct unit *unit, LLVMTypeRef type) {
  return LLVMTypeIsSized(type) ? LLVMABISizeOfType(unit->layout, type) : 0;
}

uint64_t type_element_count(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMStructTypeKind: return LLVMCountStructElementTypes(type);
  case LLVMArrayTypeKind: return LLVMGetArrayLength2(type);
  case LLVMVectorTypeKind: return LLVMGetVectorSize(type);
  default: return 0;
  }
}

LLVMTypeRef type_element(LLVMTypeRef type, uint64_t index) {
  return LLVMGetTypeKind(type) == LLVMStructTypeKind
             ? LLVMStructGetTypeAtIndex(type, (unsigned)index)
             : LLVMGetElementType(type);
}

uint64_t type_element_offset(const struct unit *unit, LLVMTypeRef type, uint64_t index) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMStructTypeKind: return LLVMOffsetOfElement(unit->layout, type, (unsigned)index);
  case LLVMVectorTypeKind: return index * (type_width(unit, type) / 8);
  default: return index * type_size(unit, LLVMGetElementType(type));
  }
}

typedef VECTOR(struct leaf) leaf_vector;

static bool flatten(const struct unit *unit, LLVMTypeRef type, uint64_t offset, leaf_vector *out) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMVoidTypeKind)
    return true;
  if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVectorTypeKind) {
    uint64_t count = type_element_count(type);
    for (uint64_t i = 0; i < count; i++)
      if (i == MAX_LEAVES ||
          !flatten(unit, type_element(type, i), offset + type_element_offset(unit, type, i), out))
        return false;
    return true;
  }
  unsigned width = type_width(unit, type);
  VECTOR_PUSH(*out, (struct leaf){width, kind == LLVMPointerTypeKind, offset});
  return width && width <= MAX_SCALAR_WIDTH && out->count <= MAX_LEAVES;
}

const struct leaves *type_leaves(struct unit *unit, LLVMTypeRef type) {
  static const struct leaves none = {0};
  bool is_runtimes = unit->processor != PROCESSOR_X86 &&
                     unit->layout != LLVMGetModuleDataLayout(unit->linker->users.at[0]);
  uintptr_t key = (uintptr_t)type + is_runtimes;
  struct leaves *leaves = (struct leaves *)map_get(&unit->leaves, key);
  if (leaves)
    return leaves;
  leaf_vector found = {0};
  if (!flatten(unit, type, 0, &found)) {
    char *name = LLVMPrintTypeToString(type);
    unit_unsupported(unit, "a value of type %s", name);
    LLVMDisposeMessage(name);
    VECTOR_FREE(found);
    return &none;
  }
  leaves = xcalloc(1, sizeof *leaves + found.count * sizeof *found.at);
  u32_vector widths = {0};
  VECTOR_EACH (leaf, found) {
    leaves->at[leaves->count++] = *leaf;
    VECTOR_PUSH(widths, leaf->width);
  }
  leaves->shape = program_shape(unit->program, widths.at, leaves->count);
  leaves->bit_packed = LLVMGetTypeKind(type) == LLVMVectorTypeKind && type_width(unit, type) % 8;
  VECTOR_FREE(widths);
  VECTOR_FREE(found);
  map_put(&unit->leaves, key, (uintptr_t)leaves);
  return leaves;
}
