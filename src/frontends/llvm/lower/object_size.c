// __builtin_object_size and its dynamic form, as far as a native build at -O0 can tell: for an
// address that comes straight from a variable.
#include "frontends/llvm/lower/builder.h"

void lower_object_size(struct builder *builder) {
  struct unit *unit = builder->unit;
  LLVMValueRef call = builder->current, pointer = LLVMGetOperand(call, 0), base = pointer;
  unsigned width = type_width(unit, LLVMTypeOf(call));
  bool is_dynamic = !LLVMIsNull(LLVMGetOperand(call, 3)), is_known = width == unit->pointer_width;
  for (; LLVMIsAGetElementPtrInst(base) ||
         (LLVMIsAConstantExpr(base) && LLVMGetConstOpcode(base) == LLVMGetElementPtr);
       base = LLVMGetOperand(base, 0))
    for (int i = 1; i < LLVMGetNumOperands(base); i++)
      is_known &= is_dynamic || LLVMIsConstant(LLVMGetOperand(base, (unsigned)i));
  LLVMValueRef count = LLVMIsAAllocaInst(base) ? LLVMGetOperand(base, 0) : NULL;
  bool is_static = LLVMIsAGlobalVariable(base) && !LLVMIsDeclaration(base) &&
                   LLVMGetLinkage(base) != LLVMWeakAnyLinkage &&
                   LLVMGetLinkage(base) != LLVMCommonLinkage;
  if (!is_known || !(is_static || (count && LLVMIsAConstantInt(count)))) {
    finish(builder, 0,
           program_integer(unit->program, width,
                           LLVMIsNull(LLVMGetOperand(call, 1)) ? UINT64_MAX : 0));
    return;
  }
  uint64_t size =
      count ? LLVMConstIntGetZExtValue(count) * type_size(unit, LLVMGetAllocatedType(base))
            : type_size(unit, LLVMGlobalGetValueType(base));
  operand whole = program_integer(unit->program, width, size);
  operand offset = emit_binary(&builder->emitter, OP_SUB, width, use(builder, pointer, 0),
                               use(builder, base, 0));
  finish(builder, 0,
         emit_select(&builder->emitter, width,
                     emit_binary(&builder->emitter, OP_ULE, width, offset, whole),
                     emit_binary(&builder->emitter, OP_SUB, width, whole, offset),
                     program_integer(unit->program, width, 0)));
}
