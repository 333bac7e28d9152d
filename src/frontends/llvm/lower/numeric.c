// Lowers the intrinsics that compute on numbers, as short sequences of plain instructions.
#include "frontends/llvm/lower/builder.h"

#include <string.h>

// One lane of a call.
struct lane {
  struct builder *builder;
  unsigned width, result_width;
  operand a, b, c;
};

struct numeric {
  const char *stem;
  operand (*compute)(const struct lane *lane, const struct numeric *form);
  enum opcode op;
  bool is_signed;
  const char *function; // in libm
};

// The arguments of the current call, but for those that only describe its rounding.
static unsigned value_count(const struct builder *builder) {
  unsigned count = LLVMGetNumArgOperands(builder->current);
  while (count && LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(builder->current, count - 1))) ==
                      LLVMMetadataTypeKind)
    count--;
  return count;
}

static operand apply(const struct lane *lane, enum opcode op, operand a, operand b) {
  return emit_binary(&lane->builder->emitter, op, lane->width, a, b);
}

static operand number(const struct lane *lane, uint64_t bits) {
  return program_integer(lane->builder->program, lane->width, bits);
}

static operand plain(const struct lane *lane, const struct numeric *form) {
  return apply(lane, form->op, lane->a, lane->b);
}

// For __builtin_ffs, and __builtin_clzg with a second argument, clang counts first and then
// selects.
static bool is_guarded_count(LLVMValueRef count) {
  LLVMValueRef at = count;
  for (unsigned i = 0; i < 4 && at; i++)
    if (LLVMIsAICmpInst(at = LLVMGetNextInstruction(at)))
      return LLVMGetOperand(at, 0) == LLVMGetOperand(count, 0);
  return false;
}

static operand count_bits(const struct lane *lane, const struct numeric *form) {
  struct builder *builder = lane->builder;
  if (form->op != OP_POPCOUNT && checks_language(builder) &&
      !LLVMIsNull(LLVMGetOperand(builder->current, 1)) && !is_guarded_count(builder->current))
    check_is_not_zero(builder,
                      form->op == OP_LEADING_ZEROS ? CHECK_LEADING_ZEROS : CHECK_TRAILING_ZEROS,
                      lane->width, lane->a);
  return apply(lane, form->op, lane->a, lane->a);
}

static operand reverse_groups(struct builder *builder, operand a, unsigned width, unsigned group) {
  operand result = program_integer(builder->program, width, 0);
  for (unsigned low = 0; low < width; low += group) {
    operand part = emit_with(&builder->emitter, OP_LSHR, width, a, low);
    part = emit_with(&builder->emitter, OP_AND, width, part, width_mask(group));
    part = emit_with(&builder->emitter, OP_SHL, width, part, width - group - low);
    result = low ? emit_binary(&builder->emitter, OP_OR, width, result, part) : part;
  }
  return result;
}

static operand reverse(const struct lane *lane, const struct numeric *form) {
  return reverse_groups(lane->builder, lane->a, lane->width, form->op == OP_SHL ? 8 : 1);
}

static operand funnel_shift(const struct lane *lane, const struct numeric *form) {
  bool left = form->op == OP_SHL;
  operand count = apply(lane, OP_UREM, lane->c, number(lane, lane->width));
  operand rest = apply(lane, OP_SUB, number(lane, lane->width - 1), count);
  // The other half moves in two steps, since together they may come to the whole width.
  enum opcode opposite = left ? OP_LSHR : OP_SHL;
  operand other = apply(lane, opposite, left ? lane->b : lane->a, number(lane, 1));
  other = apply(lane, opposite, other, rest);
  return apply(lane, OP_OR, apply(lane, form->op, left ? lane->a : lane->b, count), other);
}

static operand absolute(const struct lane *lane, const struct numeric *form) {
  (void)form;
  struct builder *builder = lane->builder;
  bool must_fit = !LLVMIsNull(LLVMGetOperand(builder->current, 1));
  operand negated = emit_compute(&builder->emitter,
                                 (struct instruction){.op = OP_SUB,
                                                      .flags = must_fit ? check_flags(builder) : 0,
                                                      .width = (uint16_t)lane->width,
                                                      .a = number(lane, 0),
                                                      .b = lane->a});
  return emit_select(&builder->emitter, lane->width, apply(lane, OP_SLT, lane->a, number(lane, 0)),
                     negated, lane->a);
}

static operand least(const struct lane *lane, const struct numeric *form) {
  return emit_select(&lane->builder->emitter, lane->width, plain(lane, form), lane->a, lane->b);
}

static operand greatest(const struct lane *lane, const struct numeric *form) {
  return emit_select(&lane->builder->emitter, lane->width, plain(lane, form), lane->b, lane->a);
}

// A choice among constants, so that a test of the result is again a comparison of the operands.
static operand three_way(const struct lane *lane, const struct numeric *form) {
  struct emitter *emitter = &lane->builder->emitter;
  unsigned width = lane->result_width;
  operand above = emit_resize(emitter, apply(lane, form->op, lane->b, lane->a), 1, width, false);
  return emit_select(emitter, width, plain(lane, form),
                     program_integer(lane->builder->program, width, width_mask(width)), above);
}

static operand overflows(const struct lane *lane, const struct numeric *form) {
  if (!form->is_signed && form->op == OP_ADD)
    return apply(lane, OP_ULT, plain(lane, form), lane->a);
  if (!form->is_signed && form->op == OP_SUB)
    return apply(lane, OP_ULT, lane->a, lane->b);
  enum term_op test =
      form->is_signed ? TERM_SADD_OVERFLOWS + (form->op - OP_ADD) : TERM_UMUL_OVERFLOWS;
  return emit_term(&lane->builder->emitter, test, lane->width, 1, lane->a, lane->b);
}

static operand saturate(const struct lane *lane, const struct numeric *form) {
  struct builder *builder = lane->builder;
  operand wrapped = plain(lane, form);
  operand limit = form->op == OP_ADD ? all_ones(builder, lane->width) : number(lane, 0);
  if (form->is_signed) // a result that overflowed has the wrong sign
    limit = apply(lane, OP_XOR, apply(lane, OP_ASHR, wrapped, number(lane, lane->width - 1)),
                  sign_bit(builder, lane->width));
  return emit_select(&builder->emitter, lane->width, overflows(lane, form), limit, wrapped);
}

static operand float_apply(const struct lane *lane, enum term_op op, operand a, operand b) {
  return float_in_mode(lane->builder, op, lane->width, lane->width, a, b);
}

static operand magnitude(const struct lane *lane, const struct numeric *form) {
  (void)form;
  operand sign = sign_bit(lane->builder, lane->width);
  return apply(lane, OP_AND, lane->a, apply(lane, OP_SUB, sign, number(lane, 1)));
}

static operand copy_sign(const struct lane *lane, const struct numeric *form) {
  operand sign = apply(lane, OP_AND, lane->b, sign_bit(lane->builder, lane->width));
  return apply(lane, OP_OR, magnitude(lane, form), sign);
}

static operand square_root(const struct lane *lane, const struct numeric *form) {
  (void)form;
  return float_apply(lane, TERM_FSQRT, lane->a, lane->a);
}

static operand in_libm(const struct lane *lane, const struct numeric *form);

static bool target_has_fma(LLVMValueRef function) {
  static const char name[] = "target-features";
  LLVMAttributeRef attribute =
      LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, name, strlen(name));
  unsigned length = 0;
  const char *features = attribute ? LLVMGetStringAttributeValue(attribute, &length) : "";
  return memmem(features, length, "+fma", strlen("+fma"));
}

// The product is rounded unless the target has a fused instruction, which only floats and doubles
// have.
static operand multiply_add(const struct lane *lane, const struct numeric *form) {
  if ((lane->width == 32 || lane->width == 64) && target_has_fma(lane->builder->function))
    return in_libm(lane, form);
  return float_apply(lane, TERM_FADD, float_apply(lane, TERM_FMUL, lane->a, lane->b), lane->c);
}

static operand float_plain(const struct lane *lane, const struct numeric *form) {
  return float_apply(lane, form->op == OP_ADD ? TERM_FADD : TERM_FMUL, lane->a, lane->b);
}

static operand classify(const struct lane *lane, const struct numeric *form) {
  struct builder *builder = lane->builder;
  uint64_t wanted = LLVMConstIntGetZExtValue(LLVMGetOperand(builder->current, 1));
  unsigned width = lane->width;
  unsigned exponent_bits = width == 16 ? 5 : width == 32 ? 8 : width == 64 ? 11 : 15;
  unsigned low = width - 1 - exponent_bits, fraction = width == 80 ? low - 1 : low;
  operand one = number(lane, 1), size = magnitude(lane, form);
  operand normal = apply(lane, OP_SHL, one, number(lane, low));
  operand infinity =
      apply(lane, OP_SHL, number(lane, width_mask(exponent_bits)), number(lane, low));
  if (width == 80) // the leading 1 is stored
    infinity = apply(lane, OP_OR, infinity, number(lane, UINT64_C(1) << 63));
  operand quiet =
      apply(lane, OP_OR, infinity, apply(lane, OP_SHL, one, number(lane, fraction - 1)));
  // The rank counts zero, subnormal, normal, infinite, signalling and quiet from 0.
  operand starts[] = {one, normal, infinity, apply(lane, OP_ADD, infinity, one), quiet};
  operand rank = program_integer(builder->program, 16, 0);
  for (size_t i = 0; i < COUNT_OF(starts); i++)
    rank = emit_binary(
        &builder->emitter, OP_ADD, 16, rank,
        emit_resize(&builder->emitter, apply(lane, OP_ULE, starts[i], size), 1, 16, false));
  // LLVM's mask has the NaNs, then the classes from minus to plus infinity.
  uint64_t positive = (wanted >> 6 & 15) | (wanted & 3) << 4, negative = (wanted & 3) << 4;
  for (unsigned i = 0; i < 4; i++)
    negative |= (wanted >> (5 - i) & 1) << i;
  operand accepted =
      emit_select(&builder->emitter, 16, apply(lane, OP_SLT, lane->a, number(lane, 0)),
                  program_integer(builder->program, 16, negative),
                  program_integer(builder->program, 16, positive));
  return emit_resize(&builder->emitter, emit_binary(&builder->emitter, OP_LSHR, 16, accepted, rank),
                     16, 1, false);
}

static operand clamp_to_integer(const struct lane *lane, const struct numeric *form) {
  struct builder *builder = lane->builder;
  unsigned from = lane->width, to = lane->result_width;
  enum term_op convert = form->is_signed ? TERM_SIGNED_TO_FLOAT : TERM_UNSIGNED_TO_FLOAT;
  operand low = form->is_signed ? sign_bit(builder, to) : program_integer(builder->program, to, 0);
  operand high = emit_binary(&builder->emitter, OP_XOR, to, low, all_ones(builder, to));
  operand result = float_to_integer(builder, lane->a, from, to, form->is_signed);
  operand limit = float_operation(builder, convert, to, from, high, high);
  result = emit_select(&builder->emitter, to,
                       float_compare(builder, LLVMRealOGE, from, lane->a, limit), high, result);
  limit = float_operation(builder, convert, to, from, low, low);
  result = emit_select(&builder->emitter, to,
                       float_compare(builder, LLVMRealOLE, from, lane->a, limit), low, result);
  return emit_select(&builder->emitter, to,
                     float_compare(builder, LLVMRealOEQ, from, lane->a, lane->a), result,
                     program_integer(builder->program, to, 0));
}

const char *libm_name(struct unit *unit, const char *stem, unsigned width) {
  if (width != 32 && width != 64 && width != 80)
    unit_unsupported(unit, "a mathematical function on __float128");
  char name[32];
  snprintf(name, sizeof name, "%s%s", stem, width == 32 ? "f" : width == 80 ? "l" : "");
  return names_intern(&unit->program->names, name);
}

// A half goes through the function for floats, as it does natively.
operand call_libm(struct builder *builder, const char *stem, const struct argument *arguments,
                  size_t count, unsigned width) {
  bool has_halves = arguments[0].width == 16;
  struct argument passed[3] = {0};
  for (size_t i = 0; i < count; i++) {
    passed[i] = arguments[i];
    if (has_halves && passed[i].width == 16)
      passed[i] = (struct argument){
          float_in_mode(builder, TERM_FLOAT_TO_FLOAT, 16, 32, passed[i].value, passed[i].value),
          32};
  }
  for (size_t i = 0; i < count; i++)
    emit_pass(&builder->emitter, passed[i].value, passed[i].width);
  bool narrows = has_halves && width == 16;
  operand result =
      call_runtime(builder, libm_name(builder->unit, stem, passed[0].width), narrows ? 32 : width);
  return narrows ? float_in_mode(builder, TERM_FLOAT_TO_FLOAT, 32, 16, result, result) : result;
}

static operand in_libm(const struct lane *lane, const struct numeric *form) {
  struct builder *builder = lane->builder;
  struct argument arguments[] = {{lane->a, 0}, {lane->b, 0}, {lane->c, 0}};
  unsigned count = (unsigned)min_u64(value_count(builder), COUNT_OF(arguments));
  for (unsigned i = 0; i < count; i++)
    arguments[i].width = input_width(builder, i);
  return call_libm(builder, form->function ? form->function : form->stem, arguments, count,
                   lane->result_width);
}

#define INTEGER(stem, compute, op) {stem, compute, op, (stem)[0] == 's', NULL}
#define FLOAT(stem, compute, function) {stem, compute, OP_MOVE, false, function}
#define LIBM(stem) FLOAT(stem, in_libm, NULL)

// The first rows are only ever the steps of a reduction.
static const struct numeric forms[] = {
    INTEGER("add", plain, OP_ADD),
    INTEGER("mul", plain, OP_MUL),
    INTEGER("and", plain, OP_AND),
    INTEGER("or", plain, OP_OR),
    INTEGER("xor", plain, OP_XOR),
    INTEGER("fadd", float_plain, OP_ADD),
    INTEGER("fmul", float_plain, OP_MUL),
    INTEGER("ctpop", count_bits, OP_POPCOUNT),
    INTEGER("ctlz", count_bits, OP_LEADING_ZEROS),
    INTEGER("cttz", count_bits, OP_TRAILING_ZEROS),
    INTEGER("bswap", reverse, OP_SHL),
    INTEGER("bitreverse", reverse, OP_MOVE),
    INTEGER("fshl", funnel_shift, OP_SHL),
    INTEGER("fshr", funnel_shift, OP_LSHR),
    INTEGER("abs", absolute, OP_SUB),
    INTEGER("smin", least, OP_SLT),
    INTEGER("umin", least, OP_ULT),
    INTEGER("smax", greatest, OP_SLT),
    INTEGER("umax", greatest, OP_ULT),
    INTEGER("scmp", three_way, OP_SLT),
    INTEGER("ucmp", three_way, OP_ULT),
    INTEGER("sadd.with.overflow", overflows, OP_ADD),
    INTEGER("uadd.with.overflow", overflows, OP_ADD),
    INTEGER("ssub.with.overflow", overflows, OP_SUB),
    INTEGER("usub.with.overflow", overflows, OP_SUB),
    INTEGER("smul.with.overflow", overflows, OP_MUL),
    INTEGER("umul.with.overflow", overflows, OP_MUL),
    INTEGER("sadd.sat", saturate, OP_ADD),
    INTEGER("uadd.sat", saturate, OP_ADD),
    INTEGER("ssub.sat", saturate, OP_SUB),
    INTEGER("usub.sat", saturate, OP_SUB),
    {"fptosi.sat", clamp_to_integer, OP_MOVE, true, NULL},
    FLOAT("fptoui.sat", clamp_to_integer, NULL),
    FLOAT("fabs", magnitude, NULL),
    FLOAT("copysign", copy_sign, NULL),
    FLOAT("sqrt", square_root, NULL),
    FLOAT("fmuladd", multiply_add, "fma"),
    FLOAT("is.fpclass", classify, NULL),
    FLOAT("minnum", in_libm, "__tine_minnum"),
    FLOAT("maxnum", in_libm, "__tine_maxnum"),
    LIBM("roundeven"),
    LIBM("floor"),
    LIBM("ceil"),
    LIBM("trunc"),
    LIBM("round"),
    LIBM("rint"),
    LIBM("nearbyint"),
    LIBM("lrint"),
    LIBM("llrint"),
    LIBM("lround"),
    LIBM("llround"),
    LIBM("fma"),
    LIBM("ldexp"),
    LIBM("pow"),
    LIBM("exp"),
    LIBM("exp2"),
    LIBM("exp10"),
    LIBM("log"),
    LIBM("log2"),
    LIBM("log10"),
    LIBM("sin"),
    LIBM("cos"),
    LIBM("tan"),
    LIBM("asin"),
    LIBM("acos"),
    LIBM("atan"),
    LIBM("sinh"),
    LIBM("cosh"),
    LIBM("tanh"),
};

static struct lane lane_of(struct builder *builder, uint32_t index) {
  unsigned last = value_count(builder) - 1;
  return (struct lane){.builder = builder,
                       .width = input_width(builder, 0),
                       .result_width = type_width(builder->unit, LLVMTypeOf(builder->current)),
                       .a = input(builder, 0, index),
                       .b = input(builder, (unsigned)min_u64(1, last), index),
                       .c = input(builder, (unsigned)min_u64(2, last), index)};
}

static void lower_lanes(struct builder *builder, const struct numeric *form) {
  uint32_t lanes = type_lanes(LLVMTypeOf(LLVMGetOperand(builder->current, 0)));
  for (uint32_t i = 0; i < lanes; i++) {
    struct lane lane = lane_of(builder, i);
    if (form->compute == overflows) // these give the result, then whether it overflowed
      finish(builder, i, plain(&lane, form));
    finish(builder, form->compute == overflows ? lanes + i : i, form->compute(&lane, form));
    release_scratch(builder);
  }
}

// A floating-point reduction has a starting value before its vector.
static void lower_reduction(struct builder *builder, const struct numeric *form) {
  unsigned vector = value_count(builder) - 1;
  struct lane lane = lane_of(builder, 0);
  for (uint32_t i = !vector; i < type_lanes(LLVMTypeOf(LLVMGetOperand(builder->current, vector)));
       i++) {
    lane.b = input(builder, vector, i);
    lane.a = form->compute(&lane, form);
  }
  finish(builder, 0, lane.a);
}

static void lower_frexp(struct builder *builder) {
  unsigned width = input_width(builder, 0);
  operand mark = emit_compute(&builder->emitter, (struct instruction){.op = OP_STACK_SAVE});
  operand exponent = stack_object(builder, program_integer(builder->program, 32, 4), 4,
                                  builder->program->sites.at[0]);
  finish(
      builder, 0,
      call_libm(builder, "frexp",
                ARGUMENTS({input(builder, 0, 0), width}, {exponent, builder->unit->pointer_width}),
                width));
  finish(builder, 1, load_at(builder, 32, exponent, 0));
  emit(&builder->emitter, (struct instruction){.op = OP_STACK_RESTORE, .a = mark});
}

static bool some_target_has_fma(LLVMModuleRef module) {
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (target_has_fma(at))
      return true;
  return false;
}

const char *numeric_libm_stem(LLVMModuleRef module, const char *name) {
  if (intrinsic_is(name, "fmuladd") && !some_target_has_fma(module))
    return NULL;
  for (const struct numeric *form = forms; form < forms + COUNT_OF(forms); form++)
    if ((form->function || form->compute == in_libm) && intrinsic_is(name, form->stem))
      return form->function ? form->function : form->stem;
  return intrinsic_is(name, "frexp") ? "frexp" : NULL;
}

bool lower_numeric_intrinsic(struct builder *builder, const char *name) {
  static const char reduce[] = "vector.reduce.";
  bool reduces = strncmp(name, reduce, strlen(reduce)) == 0;
  if (strncmp(name, "frexp.f", 7) == 0) {
    lower_frexp(builder);
    return true;
  }
  for (const struct numeric *form = forms; form < forms + COUNT_OF(forms); form++)
    if (intrinsic_is(reduces ? name + strlen(reduce) : name, form->stem)) {
      (reduces ? lower_reduction : lower_lanes)(builder, form);
      return true;
    }
  return false;
}
