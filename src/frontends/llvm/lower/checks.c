// The checks that need an instruction of their own.
//
// An optimiser may compute what the source would not have, and so none is made in optimised code.
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/lower/source_marks.h"
#include "term/float.h"

#include <math.h>
#include <string.h>

bool checks_language(const struct builder *builder) {
  return !builder->in_runtime && !builder->optimised && !builder->unit->keeps_klee_checks;
}

void emit_check(struct builder *builder, enum check check, unsigned width, operand a,
                operand limit) {
  const struct value *constants = builder->program->constants.at;
  if (operand_is_constant(a) && operand_is_constant(limit) && !constants[operand_index(a)].tag &&
      constants[operand_index(a)].bits < constants[operand_index(limit)].bits)
    return;
  emit(&builder->emitter, (struct instruction){.op = OP_CHECK,
                                               .flags = FLAG_CHECKED,
                                               .width = (uint16_t)width,
                                               .a = a,
                                               .b = limit,
                                               .c = check});
}

void check_is_zero(struct builder *builder, enum check check, unsigned width, operand a) {
  emit_check(builder, check, width, a, program_integer(builder->program, width, 1));
}

void check_is_not_zero(struct builder *builder, enum check check, unsigned width, operand a) {
  check_is_zero(builder, check, 1, emit_with(&builder->emitter, OP_EQ, width, a, 0));
}

void check_aligned(struct builder *builder, enum check check, LLVMValueRef pointer,
                   uint64_t alignment) {
  unsigned width = builder->unit->pointer_width;
  if (alignment > 1 && !builder->in_runtime && !builder->unit->keeps_klee_checks &&
      !LLVMIsAAllocaInst(pointer) && !LLVMIsAGlobalVariable(pointer))
    check_is_zero(
        builder, check, width,
        emit_with(&builder->emitter, OP_AND, width, use(builder, pointer, 0), alignment - 1));
}

// The host's long double holds each limit exactly, or rounds it as the target's type would.
static operand float_limit(struct builder *builder, LLVMTypeRef type, long double limit) {
  char text[64];
  snprintf(text, sizeof text, "%.0Lf.0", limit);
  return use(builder, LLVMConstRealOfString(type, text), 0);
}

void check_float_fits(struct builder *builder, bool is_signed) {
  LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(builder->current, 0));
  unsigned from = input_width(builder, 0);
  int bits = (int)type_width(builder->unit, LLVMTypeOf(builder->current));
  if (!checks_language(builder) || type_lanes(type) > 1 || bits > 128)
    return;
  operand a = input(builder, 0, 0);
  long double end = ldexpl(1, bits - is_signed);
  // Where the type has no number between the least integer and the one before, that is the limit.
  // A half reaches neither, and its limit is infinite.
  bool has_fractions =
      !is_signed || bits <= (int)float_format(from).fraction_width + 1 || (from == 16 && bits > 16);
  operand low = float_limit(builder, type, (is_signed ? -end : 0) - has_fractions);
  operand is_too_low =
      float_compare(builder, has_fractions ? LLVMRealOLE : LLVMRealOLT, from, a, low);
  // One bit is below another if it is clear and that is set. A NaN is not below the end.
  emit_check(builder, CHECK_FLOAT_FITS, 1, is_too_low,
             float_compare(builder, LLVMRealOLT, from, a, float_limit(builder, type, end)));
}

void check_boolean(struct builder *builder) {
  LLVMValueRef loaded = LLVMIsALoadInst(LLVMGetOperand(builder->current, 0));
  if (loaded && checks_language(builder) && input_width(builder, 0) == 8 &&
      type_width(builder->unit, LLVMTypeOf(builder->current)) == 1 &&
      type_lanes(LLVMTypeOf(loaded)) == 1 &&
      !info_of(builder, LLVMGetOperand(loaded, 0))->is_variable &&
      (name_starts_with(builder->current, "tobool") ||
       name_starts_with(builder->current, "loadedv")))
    emit_check(builder, CHECK_BOOLEAN, 8, input(builder, 0, 0),
               program_integer(builder->program, 8, 2));
}

static bool is_text(LLVMValueRef pointer, const char *text) {
  LLVMValueRef bytes = LLVMIsAGlobalVariable(pointer) && LLVMIsGlobalConstant(pointer)
                           ? LLVMIsAConstantDataArray(LLVMGetInitializer(pointer))
                           : NULL;
  return bytes && LLVMIsConstantString(bytes) &&
         strcmp(LLVMGetAsString(bytes, &(size_t){0}), text) == 0;
}

// glibc prints "(null)", but gcc and an optimising clang call puts, fputs or strcpy instead.
static void check_printed_string(struct builder *builder) {
  LLVMValueRef call = builder->current;
  const char *name = LLVMGetValueName2(LLVMGetCalledValue(call), &(size_t){0});
  unsigned format = strcmp(name, "fprintf") == 0 || strcmp(name, "sprintf") == 0;
  if ((format || strcmp(name, "printf") == 0) && !LLVMGetFirstUse(call) &&
      LLVMGetNumArgOperands(call) == format + 2 &&
      is_text(LLVMGetOperand(call, format), format ? "%s" : "%s\n"))
    check_is_not_zero(builder, CHECK_PRINTED_STRING, input_width(builder, format + 1),
                      input(builder, format + 1, 0));
}

// A method's own `this` has been checked by its caller.
static bool may_be_null(LLVMValueRef pointer) {
  while (LLVMIsAGetElementPtrInst(pointer))
    pointer = LLVMGetOperand(pointer, 0);
  return !LLVMIsAAllocaInst(pointer) && !name_starts_with(pointer, "this");
}

// libc's functions are checked where they use their pointers, and C now allows a null one with a
// length of 0.
void check_nonnull_arguments(struct builder *builder, LLVMValueRef definition) {
  if (!checks_language(builder) || !definition)
    return;
  if (!linker_is_users(builder->unit->linker, definition)) {
    check_printed_string(builder);
    return;
  }
  for (unsigned i = 0; i < LLVMGetNumArgOperands(builder->current); i++)
    if (i < LLVMCountParams(definition) && attribute_of(definition, i, "nonnull") &&
        may_be_null(LLVMGetOperand(builder->current, i)))
      check_is_not_zero(builder, CHECK_NULL_ARGUMENT, builder->unit->pointer_width,
                        input(builder, i, 0));
}

void check_nonnull_result(struct builder *builder) {
  if (checks_language(builder) &&
      LLVMGetEnumAttributeAtIndex(builder->function, LLVMAttributeReturnIndex,
                                  attribute_named("nonnull")) &&
      may_be_null(LLVMGetOperand(builder->current, 0)))
    check_is_not_zero(builder, CHECK_NULL_RESULT, builder->unit->pointer_width,
                      input(builder, 0, 0));
}

// An assumption of alignment is a bundle of a pointer, the alignment and perhaps an offset.
static void check_assumed_alignment(struct builder *builder, LLVMOperandBundleRef bundle) {
  size_t length;
  const char *tag = LLVMGetOperandBundleTag(bundle, &length);
  if (length != strlen("align") || strncmp(tag, "align", length) != 0 ||
      LLVMGetNumOperandBundleArgs(bundle) != 2)
    return;
  LLVMValueRef alignment = LLVMIsAConstantInt(LLVMGetOperandBundleArgAtIndex(bundle, 1));
  if (alignment)
    check_aligned(builder, CHECK_ASSUMED_ALIGNMENT, LLVMGetOperandBundleArgAtIndex(bundle, 0),
                  LLVMConstIntGetZExtValue(alignment));
}

void lower_assume(struct builder *builder) {
  if (source_mark_check(builder->current) == CHECK_VALID_VALUE)
    check_is_not_zero(builder, CHECK_VALID_VALUE, 1, input(builder, 0, 0));
  if (!checks_language(builder))
    return;
  if (!LLVMIsAConstantInt(LLVMGetOperand(builder->current, 0)) ||
      LLVMIsNull(LLVMGetOperand(builder->current, 0)))
    check_is_not_zero(builder, CHECK_ASSUMPTION, 1, input(builder, 0, 0));
  for (unsigned i = 0; i < LLVMGetNumOperandBundles(builder->current); i++) {
    LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(builder->current, i);
    check_assumed_alignment(builder, bundle);
    LLVMDisposeOperandBundle(bundle);
  }
}

static bool looks_undefined(LLVMValueRef result) {
  return LLVMIsPoison(result) ||
         (LLVMIsAConstantInt(result) && LLVMGetIntTypeWidth(LLVMTypeOf(result)) <= 64 &&
          LLVMConstIntGetSExtValue(result) < 0);
}

// In `condition ? 1 << 31 : 0` clang computes and checks both constants before it chooses. Returns
// whether the check is harmless because the other one is chosen.
static operand is_not_chosen(struct builder *builder) {
  LLVMValueRef next = builder->current;
  while (LLVMIsACallInst(next) && source_mark_check(next) != CHECK_COUNT)
    next = LLVMGetNextInstruction(next);
  if (!LLVMIsASelectInst(next) || !LLVMIsConstant(LLVMGetOperand(next, 1)) ||
      !LLVMIsConstant(LLVMGetOperand(next, 2)))
    return input(builder, 0, 0);
  bool first = looks_undefined(LLVMGetOperand(next, 1));
  if (first == looks_undefined(LLVMGetOperand(next, 2)))
    return program_integer(builder->program, 1, !first);
  return emit_with(&builder->emitter, OP_XOR, 1, use(builder, LLVMGetOperand(next, 0), 0), first);
}

bool lower_marked_check(struct builder *builder) {
  enum check check = source_mark_check(builder->current);
  if (check == CHECK_COUNT || !checks_language(builder))
    return check != CHECK_COUNT;
  bool is_constant =
      check != CHECK_NEGATIVE_LENGTH && check != CHECK_EMPTY_ARRAY && check != CHECK_INDEX;
  check_is_not_zero(builder, check, 1, is_constant ? is_not_chosen(builder) : input(builder, 0, 0));
  if (is_constant && check != CHECK_CONSTANT_SIGNED_SHIFT) {
    mark_unpredictable(builder);
    builder->checks_constants = true;
  }
  return true;
}
