// Lowers arithmetic, comparisons, conversions and selects, one lane at a time.
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/lower/source_marks.h"
#include "frontends/llvm/passes/inlining.h"
#include "ir/builder/floats.h"

#include <string.h>

static unsigned result_width(const struct builder *builder) {
  return type_width(builder->unit, LLVMTypeOf(builder->current));
}

static enum opcode integer_opcode(LLVMOpcode opcode) {
  switch (opcode) {
  case LLVMAdd: return OP_ADD;
  case LLVMSub: return OP_SUB;
  case LLVMMul: return OP_MUL;
  case LLVMUDiv: return OP_UDIV;
  case LLVMSDiv: return OP_SDIV;
  case LLVMURem: return OP_UREM;
  case LLVMSRem: return OP_SREM;
  case LLVMAnd: return OP_AND;
  case LLVMOr: return OP_OR;
  case LLVMXor: return OP_XOR;
  case LLVMShl: return OP_SHL;
  case LLVMLShr: return OP_LSHR;
  case LLVMAShr: return OP_ASHR;
  default: return OP_MOVE;
  }
}

// A variable with a reserved name is from a system header's macro, such as obstack_free.
static bool is_systems(LLVMValueRef pointer) {
  return LLVMIsALoadInst(pointer) && LLVMIsAAllocaInst(LLVMGetOperand(pointer, 0)) &&
         name_starts_with(LLVMGetOperand(pointer, 0), "__");
}

static uint8_t pair_flags(const struct builder *builder) {
  return checks_language(builder) && type_lanes(LLVMTypeOf(builder->current)) == 1 &&
                 !is_systems(LLVMGetOperand(builder->current, 0))
             ? FLAG_CHECKED | FLAG_POINTER
             : 0;
}

// A difference of pointers and one of their addresses as integers have the same instructions.
static bool subtracts_pointers(LLVMValueRef difference) {
  LLVMUseRef use = LLVMGetFirstUse(difference);
  return name_starts_with(difference, "sub.ptr.sub") ||
         (use && LLVMGetInstructionOpcode(LLVMGetUser(use)) == LLVMSDiv &&
          LLVMGetExact(LLVMGetUser(use)));
}

static operand integer_lane(struct builder *builder, uint32_t lane) {
  enum opcode op = integer_opcode(LLVMGetInstructionOpcode(builder->current));
  bool checked =
      op >= OP_SHL ||
      (op <= OP_MUL && (LLVMGetNSW(builder->current) || inlining_owns(builder->current)));
  struct instruction instruction = {.op = op,
                                    .flags = checked ? check_flags(builder) : 0,
                                    .width = (uint16_t)result_width(builder),
                                    .a = input(builder, 0, lane),
                                    .b = input(builder, 1, lane)};
  if (op == OP_SUB && !checked && subtracts_pointers(builder->current))
    instruction.flags = pair_flags(builder);
  if (op == OP_SHL && checks_language(builder) && source_mark_is_on(builder->current, MARK_SIGNED))
    instruction.flags |= FLAG_SIGNED;
  // An optimiser turns a signed multiplication by a power of two into a shift that must not wrap.
  LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(builder->current, 1));
  if (op == OP_SHL && LLVMGetNSW(builder->current) && count && instruction.width <= 64 &&
      LLVMConstIntGetZExtValue(count) + 1 < instruction.width && instruction.flags) {
    instruction.op = OP_MUL;
    instruction.b = program_integer(builder->program, instruction.width,
                                    UINT64_C(1) << LLVMConstIntGetZExtValue(count));
  }
  return emit_compute(&builder->emitter, instruction);
}

static operand integer_compare_lane(struct builder *builder, uint32_t lane) {
  static const struct {
    enum opcode op;
    bool swapped;
  } forms[] = {
      [LLVMIntEQ] = {OP_EQ, false},   [LLVMIntNE] = {OP_NE, false},
      [LLVMIntUGT] = {OP_ULT, true},  [LLVMIntUGE] = {OP_ULE, true},
      [LLVMIntULT] = {OP_ULT, false}, [LLVMIntULE] = {OP_ULE, false},
      [LLVMIntSGT] = {OP_SLT, true},  [LLVMIntSGE] = {OP_SLE, true},
      [LLVMIntSLT] = {OP_SLT, false}, [LLVMIntSLE] = {OP_SLE, false},
  };
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(builder->current);
  bool swapped = forms[predicate].swapped;
  operand a = input(builder, swapped, lane), b = input(builder, !swapped, lane);
  enum opcode op = forms[predicate].op;
  bool orders_pointers =
      (op == OP_ULT || op == OP_ULE) &&
      LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(builder->current, 0))) == LLVMPointerTypeKind;
  return emit_compute(&builder->emitter,
                      (struct instruction){.op = op,
                                           .flags = orders_pointers ? pair_flags(builder) : 0,
                                           .width = (uint16_t)input_width(builder, 0),
                                           .a = a,
                                           .b = b});
}

static bool is_brain_float(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type)
                                                                     : type) == LLVMBFloatTypeKind;
}

static bool can_compute(struct builder *builder, unsigned from, unsigned to) {
  if (is_brain_float(builder->current) || is_brain_float(LLVMGetOperand(builder->current, 0)))
    unit_unsupported(builder->unit, "arithmetic on __bf16");
  if (from > 128 || to > 128)
    unit_unsupported(builder->unit, "a conversion between a float and an integer over 128 bits");
  return !builder->unit->unsupported;
}

operand float_operation(struct builder *builder, enum term_op op, unsigned from, unsigned to,
                        operand a, operand b) {
  can_compute(builder, from, to);
  return emit_term(&builder->emitter, op, from, to, a, b);
}

// musl's floor and its kin add a large number to round, but glibc's raise nothing.
static bool uses_environment(const struct builder *builder) {
  return program_has_float_environment(builder->program) &&
         !(builder->in_runtime &&
           FLAG_IS(LLVMGetValueName2(builder->function, &(size_t){0}), "floor", "floor[fl]", "ceil",
                   "ceil[fl]", "trunc", "trunc[fl]", "round", "round[fl]"));
}

static void raise_exceptions(struct builder *builder, enum term_op op, unsigned from, unsigned to,
                             operand a, operand b) {
  if (uses_environment(builder) && can_compute(builder, from, to))
    emit_float_exceptions(&builder->emitter, (struct float_operation){op, from, to, 0}, a, b);
}

static operand result_in_mode(struct builder *builder, enum term_op op, unsigned from, unsigned to,
                              operand a, operand b) {
  return uses_environment(builder) && can_compute(builder, from, to)
             ? emit_float_result(&builder->emitter, (struct float_operation){op, from, to, 0}, a, b)
             : float_operation(builder, op, from, to, a, b);
}

operand float_in_mode(struct builder *builder, enum term_op op, unsigned from, unsigned to,
                      operand a, operand b) {
  raise_exceptions(builder, op, from, to, a, b);
  return result_in_mode(builder, op, from, to, a, b);
}

// Under FENV_ACCESS, clang calls an intrinsic in place of each instruction.
static LLVMOpcode opcode_of(LLVMValueRef instruction) {
  static const struct {
    const char *stem;
    LLVMOpcode opcode;
  } forms[] = {{"fadd", LLVMFAdd},     {"fsub", LLVMFSub},     {"fmul", LLVMFMul},
               {"fdiv", LLVMFDiv},     {"frem", LLVMFRem},     {"fcmp", LLVMFCmp},
               {"fcmps", LLVMFCmp},    {"fpext", LLVMFPExt},   {"fptrunc", LLVMFPTrunc},
               {"sitofp", LLVMSIToFP}, {"uitofp", LLVMUIToFP}, {"fptosi", LLVMFPToSI},
               {"fptoui", LLVMFPToUI}};
  if (!LLVMIsACallInst(instruction))
    return LLVMGetInstructionOpcode(instruction);
  const char *name =
      LLVMGetValueName2(LLVMGetCalledValue(instruction), &(size_t){0}) + strlen("llvm.");
  for (size_t i = 0; i < COUNT_OF(forms); i++)
    if (intrinsic_is(intrinsic_unconstrained(name), forms[i].stem))
      return forms[i].opcode;
  return LLVMCall;
}

static LLVMRealPredicate predicate_of(LLVMValueRef comparison) {
  static const char names[][4] = {"",    "oeq", "ogt", "oge", "olt", "ole", "one", "ord",
                                  "uno", "ueq", "ugt", "uge", "ult", "ule", "une"};
  if (!LLVMIsACallInst(comparison))
    return LLVMGetFCmpPredicate(comparison);
  unsigned length, predicate = COUNT_OF(names) - 1;
  const char *name = LLVMGetMDString(LLVMGetOperand(comparison, 2), &length);
  while (predicate && (length != 3 || memcmp(name, names[predicate], length) != 0))
    predicate--;
  return predicate;
}

operand float_compare(struct builder *builder, LLVMRealPredicate predicate, unsigned width,
                      operand a, operand b) {
  // The predicate's bits accept equal, greater, less and unordered operands.
  enum { EQUAL = 1, GREATER = 2, LESS = 4, UNORDERED = 8 };
  if (predicate & UNORDERED)
    return emit_with(&builder->emitter, OP_XOR, 1,
                     float_compare(builder, predicate ^ 15, width, a, b), 1);
  if (predicate == LLVMRealORD) {
    operand left = float_operation(builder, TERM_FEQ, width, 1, a, a);
    return emit_binary(&builder->emitter, OP_AND, 1, left,
                       float_operation(builder, TERM_FEQ, width, 1, b, b));
  }
  operand result = program_integer(builder->program, 1, 0);
  for (unsigned bit = EQUAL; bit <= LESS; bit *= 2)
    if (predicate & bit) {
      operand part = result_in_mode(builder, bit == EQUAL ? TERM_FEQ : TERM_FLT, width, 1,
                                    bit == GREATER ? b : a, bit == GREATER ? a : b);
      result = operand_is_constant(result) ? part
                                           : emit_binary(&builder->emitter, OP_OR, 1, result, part);
    }
  return result;
}

// As x86 code does it, so that values that do not fit come out the same too.
operand float_to_integer(struct builder *builder, operand a, unsigned from, unsigned to,
                         bool is_signed) {
  unsigned needed = to + !is_signed, through = needed <= 32 ? 32 : (unsigned)max_u64(to, 64);
  operand low = float_operation(builder, TERM_FLOAT_TO_SIGNED, from, through, a, a);
  if (needed <= through)
    return emit_resize(&builder->emitter, low, through, to, false);
  operand top = sign_bit(builder, to);
  operand limit = float_operation(builder, TERM_UNSIGNED_TO_FLOAT, to, from, top, top);
  operand reduced = float_operation(builder, TERM_FSUB, from, from, a, limit);
  operand high = float_operation(builder, TERM_FLOAT_TO_SIGNED, from, to, reduced, reduced);
  high = emit_binary(&builder->emitter, OP_AND, to, high,
                     emit_with(&builder->emitter, OP_ASHR, to, low, to - 1));
  return emit_binary(&builder->emitter, OP_OR, to, low, high);
}

static operand binary_float_lane(struct builder *builder, uint32_t lane) {
  unsigned width = input_width(builder, 0);
  operand a = input(builder, 0, lane), b = input(builder, 1, lane);
  switch (opcode_of(builder->current)) {
  case LLVMFAdd: return float_in_mode(builder, TERM_FADD, width, width, a, b);
  case LLVMFSub: return float_in_mode(builder, TERM_FSUB, width, width, a, b);
  case LLVMFMul: return float_in_mode(builder, TERM_FMUL, width, width, a, b);
  case LLVMFDiv: return float_in_mode(builder, TERM_FDIV, width, width, a, b);
  case LLVMFCmp:
    raise_exceptions(builder, calls_named(builder->current, ".fcmps.") ? TERM_FLT : TERM_FEQ, width,
                     1, a, b);
    return float_compare(builder, predicate_of(builder->current), width, a, b);
  default: return call_libm(builder, REMAINDER_STEM, ARGUMENTS({a, width}, {b, width}), width);
  }
}

// A shift sees its count only after clang has narrowed it, so the lost bits are checked here.
static void check_narrowed_count(struct builder *builder, operand count, unsigned from,
                                 unsigned to) {
  if (check_flags(builder) != FLAG_CHECKED || !name_starts_with(builder->current, "sh_prom"))
    return;
  operand zero = program_integer(builder->program, from, 0);
  operand lost = emit_with(&builder->emitter, OP_LSHR, from, count, to);
  operand excess =
      emit_select(&builder->emitter, from, emit_binary(&builder->emitter, OP_EQ, from, lost, zero),
                  zero, count);
  emit_compute(&builder->emitter, (struct instruction){.op = OP_LSHR,
                                                       .flags = FLAG_CHECKED,
                                                       .width = (uint16_t)from,
                                                       .extra = (uint16_t)to,
                                                       .a = zero,
                                                       .b = excess});
}

static operand unary_lane(struct builder *builder, uint32_t lane) {
  unsigned from = input_width(builder, 0), to = result_width(builder);
  operand a = input(builder, 0, lane);
  switch (opcode_of(builder->current)) {
  case LLVMFNeg: return emit_binary(&builder->emitter, OP_XOR, to, a, sign_bit(builder, to));
  case LLVMFPExt:
  case LLVMFPTrunc: return float_in_mode(builder, TERM_FLOAT_TO_FLOAT, from, to, a, a);
  case LLVMSIToFP: return float_in_mode(builder, TERM_SIGNED_TO_FLOAT, from, to, a, a);
  case LLVMUIToFP: return float_in_mode(builder, TERM_UNSIGNED_TO_FLOAT, from, to, a, a);
  case LLVMFPToSI:
  case LLVMFPToUI: {
    bool is_signed = opcode_of(builder->current) == LLVMFPToSI;
    check_float_fits(builder, is_signed);
    raise_exceptions(builder, TERM_FLOAT_TO_SIGNED, from,
                     (unsigned)max_u64(to + (!is_signed && to < 128), 32), a, a);
    return float_to_integer(builder, a, from, to, is_signed);
  }
  // Integers are how some programs get from a member to its container.
  case LLVMIntToPtr:
    a = emit_resize(&builder->emitter, a, from, to, false);
    return builder->in_runtime ? a : limit_pointer(builder, a, (struct subobject){0});
  case LLVMSExt: return emit_resize(&builder->emitter, a, from, to, true);
  case LLVMTrunc:
    check_narrowed_count(builder, a, from, to);
    check_boolean(builder);
    return emit_resize(&builder->emitter, a, from, to, false);
  default: return emit_resize(&builder->emitter, a, from, to, false);
  }
}

static struct leaf result_leaf(struct builder *builder, uint32_t leaf) {
  return type_leaves(builder->unit, LLVMTypeOf(builder->current))->at[leaf];
}

static operand select_lane(struct builder *builder, uint32_t lane) {
  struct leaf leaf = result_leaf(builder, lane);
  return emit_compute(&builder->emitter,
                      (struct instruction){.op = OP_SELECT,
                                           .flags = leaf.is_pointer ? FLAG_POINTER : 0,
                                           .width = (uint16_t)leaf.width,
                                           .a = input(builder, 1, lane),
                                           .b = input(builder, 2, lane),
                                           .c = input(builder, 0, lane)});
}

static operand freeze_lane(struct builder *builder, uint32_t lane) {
  return emit_compute(&builder->emitter,
                      (struct instruction){.op = OP_FREEZE,
                                           .width = (uint16_t)result_leaf(builder, lane).width,
                                           .a = input(builder, 0, lane)});
}

static operand (*lane_function(LLVMOpcode opcode))(struct builder *, uint32_t) {
  switch (opcode) {
  case LLVMICmp: return integer_compare_lane;
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFDiv:
  case LLVMFRem:
  case LLVMFCmp: return binary_float_lane;
  case LLVMFNeg:
  case LLVMFPExt:
  case LLVMFPTrunc:
  case LLVMSIToFP:
  case LLVMUIToFP:
  case LLVMFPToSI:
  case LLVMFPToUI:
  case LLVMSExt:
  case LLVMZExt:
  case LLVMTrunc:
  case LLVMPtrToInt:
  case LLVMIntToPtr:
  case LLVMAddrSpaceCast: return unary_lane;
  case LLVMSelect: return select_lane;
  case LLVMFreeze: return freeze_lane;
  default: return integer_opcode(opcode) == OP_MOVE ? NULL : integer_lane;
  }
}

bool lower_arithmetic(struct builder *builder) {
  operand (*function)(struct builder *, uint32_t) = lane_function(opcode_of(builder->current));
  if (function)
    finish_lanes(builder, function);
  return function;
}
