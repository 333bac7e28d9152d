// Lowers atomic operations.
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/lower/builder.h"

static unsigned order_of(LLVMAtomicOrdering ordering) {
  switch (ordering) {
  case LLVMAtomicOrderingAcquire: return __ATOMIC_ACQUIRE;
  case LLVMAtomicOrderingRelease: return __ATOMIC_RELEASE;
  case LLVMAtomicOrderingAcquireRelease: return __ATOMIC_ACQ_REL;
  case LLVMAtomicOrderingSequentiallyConsistent: return __ATOMIC_SEQ_CST;
  default: return __ATOMIC_RELAXED;
  }
}

static unsigned current_order(const struct builder *builder) {
  return order_of(LLVMGetOrdering(builder->current));
}

// Marks the newest load or store.
static void make_atomic(struct builder *builder, enum opcode op, enum atomicity atomicity,
                        unsigned order) {
  struct instruction *access = &VECTOR_LAST(builder->program->code);
  while (access->op != op)
    access--;
  access->extra = (uint16_t)(atomicity | order << ATOMICITY_BITS);
}

void mark_if_atomic(struct builder *builder) {
  if (LLVMGetOrdering(builder->current) == LLVMAtomicOrderingNotAtomic)
    return;
  if (LLVMIsALoadInst(builder->current))
    make_atomic(builder, OP_LOAD, ATOMIC_READ, current_order(builder));
  else
    make_atomic(builder, OP_STORE, ATOMIC_WRITE, current_order(builder));
}

static operand keep_if(struct builder *builder, enum opcode compare, unsigned width, operand left,
                       operand right, operand old, operand given) {
  return emit_select(&builder->emitter, width,
                     emit_binary(&builder->emitter, compare, width, left, right), old, given);
}

static operand atomic_update(struct builder *builder, unsigned width, operand old, operand given) {
  switch (LLVMGetAtomicRMWBinOp(builder->current)) {
  case LLVMAtomicRMWBinOpXchg: return given;
  case LLVMAtomicRMWBinOpAdd: return emit_binary(&builder->emitter, OP_ADD, width, old, given);
  case LLVMAtomicRMWBinOpSub: return emit_binary(&builder->emitter, OP_SUB, width, old, given);
  case LLVMAtomicRMWBinOpAnd: return emit_binary(&builder->emitter, OP_AND, width, old, given);
  case LLVMAtomicRMWBinOpOr: return emit_binary(&builder->emitter, OP_OR, width, old, given);
  case LLVMAtomicRMWBinOpXor: return emit_binary(&builder->emitter, OP_XOR, width, old, given);
  case LLVMAtomicRMWBinOpNand:
    return emit_binary(&builder->emitter, OP_XOR, width,
                       emit_binary(&builder->emitter, OP_AND, width, old, given),
                       all_ones(builder, width));
  case LLVMAtomicRMWBinOpMax: return keep_if(builder, OP_SLT, width, given, old, old, given);
  case LLVMAtomicRMWBinOpMin: return keep_if(builder, OP_SLT, width, old, given, old, given);
  case LLVMAtomicRMWBinOpUMax: return keep_if(builder, OP_ULT, width, given, old, old, given);
  case LLVMAtomicRMWBinOpUMin: return keep_if(builder, OP_ULT, width, old, given, old, given);
  case LLVMAtomicRMWBinOpFAdd: return float_in_mode(builder, TERM_FADD, width, width, old, given);
  case LLVMAtomicRMWBinOpFSub: return float_in_mode(builder, TERM_FSUB, width, width, old, given);
  default: unit_unsupported(builder->unit, "an atomic operation of an unknown kind"); return given;
  }
}

static void lower_read_modify_write(struct builder *builder) {
  unsigned width = input_width(builder, 1);
  operand pointer = input(builder, 0, 0), old = load_at(builder, width, pointer, 0);
  store_at(builder, width, pointer, 0, atomic_update(builder, width, old, input(builder, 1, 0)));
  make_atomic(builder, OP_LOAD, ATOMIC_UPDATE, current_order(builder));
  make_atomic(builder, OP_STORE, ATOMIC_REST, 0);
  finish(builder, 0, old);
}

static bool is_in_loop(LLVMBasicBlockRef block) {
  VECTOR(LLVMBasicBlockRef) work = {0};
  struct map reached = {0};
  VECTOR_PUSH(work, block);
  while (work.count) {
    LLVMValueRef last = LLVMGetBasicBlockTerminator(VECTOR_POP(work));
    for (unsigned i = 0; last && i < LLVMGetNumSuccessors(last); i++)
      if (!(*map_slot(&reached, (uintptr_t)LLVMGetSuccessor(last, i)))++)
        VECTOR_PUSH(work, LLVMGetSuccessor(last, i));
  }
  bool comes_back = map_find(&reached, (uintptr_t)block);
  VECTOR_FREE(work);
  map_free(&reached);
  return comes_back;
}

static void pass_number(struct builder *builder, unsigned number) {
  emit_pass(&builder->emitter, program_integer(builder->program, 32, number), 32);
}

// A standard library tries its own weak exchanges again, unless it makes one for its caller.
static bool may_fail_spuriously(const struct builder *builder) {
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(builder->current));
  return LLVMGetWeak(builder->current) &&
         (!(builder->in_runtime || function_is_standard(function)) ||
          strstr(LLVMGetValueName2(function, &(size_t){0}), "compare_exchange"));
}

// Whether the exchange succeeds, which the engine must know, and may deny to a weak one.
static operand exchanges(struct builder *builder, operand equal) {
  LLVMValueRef current = builder->current;
  unsigned width = 1;
  emit_pass(&builder->emitter, equal, width);
  pass_number(builder, order_of(LLVMGetCmpXchgSuccessOrdering(current)));
  pass_number(builder, order_of(LLVMGetCmpXchgFailureOrdering(current)));
  pass_number(builder, !may_fail_spuriously(builder)                   ? EXCHANGE_STRONG
                       : is_in_loop(LLVMGetInstructionParent(current)) ? EXCHANGE_WEAK_IN_LOOP
                                                                       : EXCHANGE_WEAK);
  call_builtin(builder, "exchanges");
  struct instruction call = retract(builder);
  call.extra = (uint16_t)program_shape(builder->program, &width, 1);
  return emit_compute(&builder->emitter, call);
}

static void lower_compare_exchange(struct builder *builder) {
  unsigned width = input_width(builder, 1);
  operand pointer = input(builder, 0, 0), old = load_at(builder, width, pointer, 0);
  operand equal =
      exchanges(builder, emit_binary(&builder->emitter, OP_EQ, width, old, input(builder, 1, 0)));
  store_at(builder, width, pointer, 0,
           emit_select(&builder->emitter, width, equal, input(builder, 2, 0), old));
  make_atomic(builder, OP_LOAD, ATOMIC_UPDATE, ORDER_OF_OUTCOME);
  make_atomic(builder, OP_STORE, ATOMIC_REST, 0);
  finish(builder, 0, old);
  finish(builder, 1, equal);
}

// A signal fence orders nothing between threads.
static void lower_fence(struct builder *builder) {
  if (LLVMIsAtomicSingleThread(builder->current))
    return;
  pass_number(builder, current_order(builder));
  call_builtin(builder, "fence");
}

bool lower_atomic(struct builder *builder) {
  switch (LLVMGetInstructionOpcode(builder->current)) {
  case LLVMAtomicRMW: lower_read_modify_write(builder); return true;
  case LLVMAtomicCmpXchg: lower_compare_exchange(builder); return true;
  case LLVMFence: lower_fence(builder); return true;
  default: return false;
  }
}
