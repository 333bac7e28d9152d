// Lowers atomic operations.
#include "front/llvm/builder.h"

// Marks the newest load or store.
static void make_atomic(struct builder *builder, enum opcode op, enum atomicity atomicity) {
  struct instruction *access = &VECTOR_LAST(builder->program->code);
  while (access->op != op)
    access--;
  access->extra = atomicity;
}

void mark_if_atomic(struct builder *builder) {
  if (LLVMGetOrdering(builder->current) == LLVMAtomicOrderingNotAtomic)
    return;
  if (LLVMIsALoadInst(builder->current))
    make_atomic(builder, OP_LOAD, ATOMIC_READ);
  else
    make_atomic(builder, OP_STORE, ATOMIC_WRITE);
}

static operand keep_if(struct builder *builder, enum opcode compare, unsigned width, operand left,
                       operand right, operand old, operand given) {
  return choose(builder, width, binary(builder, compare, width, left, right), old, given);
}

static operand atomic_update(struct builder *builder, unsigned width, operand old, operand given) {
  switch (LLVMGetAtomicRMWBinOp(builder->current)) {
  case LLVMAtomicRMWBinOpXchg: return given;
  case LLVMAtomicRMWBinOpAdd: return binary(builder, OP_ADD, width, old, given);
  case LLVMAtomicRMWBinOpSub: return binary(builder, OP_SUB, width, old, given);
  case LLVMAtomicRMWBinOpAnd: return binary(builder, OP_AND, width, old, given);
  case LLVMAtomicRMWBinOpOr: return binary(builder, OP_OR, width, old, given);
  case LLVMAtomicRMWBinOpXor: return binary(builder, OP_XOR, width, old, given);
  case LLVMAtomicRMWBinOpNand:
    return binary(builder, OP_XOR, width, binary(builder, OP_AND, width, old, given),
                  all_ones(builder, width));
  case LLVMAtomicRMWBinOpMax: return keep_if(builder, OP_SLT, width, given, old, old, given);
  case LLVMAtomicRMWBinOpMin: return keep_if(builder, OP_SLT, width, old, given, old, given);
  case LLVMAtomicRMWBinOpUMax: return keep_if(builder, OP_ULT, width, given, old, old, given);
  case LLVMAtomicRMWBinOpUMin: return keep_if(builder, OP_ULT, width, old, given, old, given);
  case LLVMAtomicRMWBinOpFAdd: return float_operation(builder, TERM_FADD, width, width, old, given);
  case LLVMAtomicRMWBinOpFSub: return float_operation(builder, TERM_FSUB, width, width, old, given);
  default: unit_unsupported(builder->unit, "an atomic operation of an unknown kind"); return given;
  }
}

static void lower_read_modify_write(struct builder *builder) {
  unsigned width = input_width(builder, 1);
  operand pointer = input(builder, 0, 0), old = load_at(builder, width, pointer, 0);
  store_at(builder, width, pointer, 0, atomic_update(builder, width, old, input(builder, 1, 0)));
  make_atomic(builder, OP_LOAD, ATOMIC_UPDATE);
  make_atomic(builder, OP_STORE, ATOMIC_REST);
  finish(builder, 0, old);
}

static void lower_compare_exchange(struct builder *builder) {
  unsigned width = input_width(builder, 1);
  operand pointer = input(builder, 0, 0), old = load_at(builder, width, pointer, 0);
  operand equal = binary(builder, OP_EQ, width, old, input(builder, 1, 0));
  store_at(builder, width, pointer, 0, choose(builder, width, equal, input(builder, 2, 0), old));
  make_atomic(builder, OP_LOAD, ATOMIC_UPDATE);
  make_atomic(builder, OP_STORE, ATOMIC_REST);
  finish(builder, 0, old);
  finish(builder, 1, equal);
}

bool lower_atomic(struct builder *builder) {
  switch (LLVMGetInstructionOpcode(builder->current)) {
  case LLVMAtomicRMW: lower_read_modify_write(builder); return true;
  case LLVMAtomicCmpXchg: lower_compare_exchange(builder); return true;
  default: return false;
  }
}
