// Checks of arithmetic for a native build. Each message has the words of UBSan's.
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/lower/source_marks.h"
#include "frontends/llvm/native/checks.h"

#include <math.h>

#define BAD_COUNT "shift exponent is negative or too large"
#define BAD_FLOAT "a float is outside the range of representable values"
#define BAD_LENGTH "variable length array bound is not positive"

static LLVMValueRef operand_of(const struct inserter *inserter, unsigned position) {
  return LLVMGetOperand(inserter->instruction, position);
}

static unsigned width_of(LLVMValueRef value) { return LLVMGetIntTypeWidth(LLVMTypeOf(value)); }

static LLVMValueRef compare(struct inserter *inserter, LLVMIntPredicate predicate,
                            LLVMValueRef value, int64_t number) {
  return LLVMBuildICmp(inserter->builder, predicate, value,
                       LLVMConstInt(LLVMTypeOf(value), (uint64_t)number, true), "");
}

// The least value is the only one, apart from zero, that is its own negation.
static LLVMValueRef is_least(struct inserter *inserter, LLVMValueRef value) {
  LLVMBuilderRef builder = inserter->builder;
  return compare(inserter, LLVMIntSLT,
                 LLVMBuildAnd(builder, value, LLVMBuildNeg(builder, value, ""), ""), 0);
}

static LLVMValueRef overflows(struct inserter *inserter, LLVMOpcode opcode, LLVMValueRef a,
                              LLVMValueRef b) {
  LLVMBuilderRef builder = inserter->builder;
  LLVMTypeRef wide = LLVMIntTypeInContext(inserter->context, 2 * width_of(a));
  LLVMValueRef exact = LLVMBuildBinOp(builder, opcode, LLVMBuildSExt(builder, a, wide, ""),
                                      LLVMBuildSExt(builder, b, wide, ""), "");
  LLVMValueRef wrapped = LLVMBuildTrunc(builder, exact, LLVMTypeOf(a), "");
  return LLVMBuildICmp(builder, LLVMIntNE, exact, LLVMBuildSExt(builder, wrapped, wide, ""), "");
}

static void check_division(struct inserter *inserter, bool is_signed, LLVMValueRef a,
                           LLVMValueRef b) {
  inserter_report_if(inserter, FINDING_DIVISION_BY_ZERO, compare(inserter, LLVMIntEQ, b, 0),
                     "division by zero");
  if (is_signed)
    inserter_report_if(inserter, FINDING_SIGNED_OVERFLOW,
                       LLVMBuildAnd(inserter->builder, is_least(inserter, a),
                                    compare(inserter, LLVMIntEQ, b, -1), ""),
                       "division of the least value by -1");
}

static void check_shift(struct inserter *inserter, bool is_left, LLVMValueRef a, LLVMValueRef b) {
  LLVMBuilderRef builder = inserter->builder;
  LLVMValueRef count = LLVMIsATruncInst(b) ? LLVMGetOperand(b, 0) : b; // as clang narrows it
  LLVMValueRef too_far = compare(inserter, LLVMIntUGE, count, width_of(a));
  inserter_report_if(inserter, FINDING_INVALID_SHIFT, too_far, BAD_COUNT);
  if (!is_left ||
      !(source_mark_is_on(inserter->instruction, MARK_SIGNED) || LLVMGetNSW(inserter->instruction)))
    return;
  LLVMValueRef safe = LLVMBuildSelect(builder, too_far, LLVMConstNull(LLVMTypeOf(b)), b, "");
  LLVMValueRef back = LLVMBuildAShr(builder, LLVMBuildShl(builder, a, safe, ""), safe, "");
  inserter_report_if(inserter, FINDING_SIGNED_OVERFLOW,
                     LLVMBuildOr(builder, LLVMBuildICmp(builder, LLVMIntNE, back, a, ""),
                                 compare(inserter, LLVMIntSLT, a, 0), ""),
                     "left shift of a value that is negative or loses bits");
}

// A value fits if it is above the least integer less one. Where that bound has no float of its own,
// it rounds to the least integer, which fits too.
static void check_conversion(struct inserter *inserter, bool is_signed, LLVMValueRef value) {
  LLVMBuilderRef builder = inserter->builder;
  LLVMTypeRef type = LLVMTypeOf(value), result = LLVMTypeOf(inserter->instruction);
  result = LLVMGetTypeKind(result) == LLVMVectorTypeKind ? LLVMGetElementType(result) : result;
  double limit = ldexp(1, (int)LLVMGetIntTypeWidth(result) - is_signed);
  LLVMValueRef least = LLVMConstReal(type, is_signed ? -limit : 0);
  LLVMValueRef bound = LLVMBuildFSub(builder, least, LLVMConstReal(type, 1), "");
  LLVMValueRef below = LLVMBuildAnd(builder, LLVMBuildFCmp(builder, LLVMRealULE, value, bound, ""),
                                    LLVMBuildFCmp(builder, LLVMRealUNE, value, least, ""), "");
  LLVMValueRef above = LLVMBuildFCmp(builder, LLVMRealUGE, value, LLVMConstReal(type, limit), "");
  inserter_report_if(inserter, FINDING_FLOAT_CAST_OVERFLOW, LLVMBuildOr(builder, below, above, ""),
                     BAD_FLOAT);
}

static void check_builtin(struct inserter *inserter, LLVMValueRef value) {
  const char *name = inserter_callee(inserter);
  if (FLAG_IS(name, "llvm.abs.*", "abs", "labs", "llabs", "imaxabs"))
    inserter_report_if(inserter, FINDING_SIGNED_OVERFLOW, is_least(inserter, value),
                       "negation of the least value");
  else if (FLAG_IS(name, "llvm.ct[lt]z.*"))
    inserter_report_if(inserter, FINDING_INVALID_BUILTIN, compare(inserter, LLVMIntEQ, value, 0),
                       "passing zero to clz() or ctz()");
  else if (FLAG_IS(name, "llvm.assume"))
    inserter_report_if(inserter, FINDING_INVALID_BUILTIN, compare(inserter, LLVMIntEQ, value, 0),
                       "assumption is violated");
}

// What clang computed from constants has left only a marked condition, or a call of UBSan's
// handler.
static void check_marked(struct inserter *inserter) {
  static const struct {
    enum finding_kind kind;
    const char *message;
  } reports[CHECK_COUNT + 1] = {
      [CHECK_OVERFLOW] = {FINDING_SIGNED_OVERFLOW, "signed integer overflow"},
      [CHECK_CONSTANT_SIGNED_SHIFT] = {FINDING_SIGNED_OVERFLOW,
                                       "left shift of a constant overflows"},
      [CHECK_CONSTANT_SHIFT] = {FINDING_INVALID_SHIFT, BAD_COUNT},
      [CHECK_CONSTANT_DIVISION] = {FINDING_DIVISION_BY_ZERO,
                                   "division by zero, or of the least value by -1"},
      [CHECK_FLOAT_FITS] = {FINDING_FLOAT_CAST_OVERFLOW, BAD_FLOAT},
      [CHECK_NEGATIVE_LENGTH] = {FINDING_INVALID_VLA_SIZE, BAD_LENGTH},
      [CHECK_VALID_VALUE] = {FINDING_INVALID_VALUE, "what is not a valid value for type is made"},
  };
  enum check check = source_mark_check(inserter->instruction);
  LLVMValueRef fails = check == CHECK_COUNT
                           ? LLVMConstAllOnes(LLVMInt1TypeInContext(inserter->context))
                           : compare(inserter, LLVMIntEQ, operand_of(inserter, 0), 0);
  check = check == CHECK_COUNT ? source_mark_handler(inserter_callee(inserter)) : check;
  if (reports[check].message)
    inserter_report_if(inserter, reports[check].kind, fails, reports[check].message);
}

// Clang narrows a bool as soon as it has loaded it.
static void check_bool(struct inserter *inserter, LLVMValueRef value) {
  if (LLVMIsALoadInst(value) && width_of(value) == 8 && width_of(inserter->instruction) == 1)
    inserter_report_if(inserter, FINDING_INVALID_VALUE, compare(inserter, LLVMIntUGT, value, 1),
                       "load of what is not a valid value for type bool");
}

// Clang widens each dimension without its sign, and multiplies them.
static void check_array_length(struct inserter *inserter, LLVMValueRef length) {
  if (LLVMIsAInstruction(length) && LLVMGetInstructionOpcode(length) == LLVMMul &&
      LLVMGetNUW(length)) {
    check_array_length(inserter, LLVMGetOperand(length, 0));
    check_array_length(inserter, LLVMGetOperand(length, 1));
    return;
  }
  length = LLVMIsAZExtInst(length) ? LLVMGetOperand(length, 0) : length;
  if (!LLVMIsAConstantInt(length) || LLVMConstIntGetSExtValue(length) <= 0)
    inserter_report_if(inserter, FINDING_INVALID_VLA_SIZE, compare(inserter, LLVMIntSLE, length, 0),
                       BAD_LENGTH);
}

static void check_lane(struct inserter *inserter, LLVMOpcode opcode, LLVMValueRef a,
                       LLVMValueRef b) {
  switch (opcode) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
    if (LLVMGetNSW(inserter->instruction))
      inserter_report_if(inserter, FINDING_SIGNED_OVERFLOW, overflows(inserter, opcode, a, b),
                         "signed integer overflow");
    break;
  case LLVMSDiv:
  case LLVMSRem: check_division(inserter, true, a, b); break;
  case LLVMUDiv:
  case LLVMURem: check_division(inserter, false, a, b); break;
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr: check_shift(inserter, opcode == LLVMShl, a, b); break;
  case LLVMFPToSI:
  case LLVMFPToUI: check_conversion(inserter, opcode == LLVMFPToSI, a); break;
  case LLVMTrunc: check_bool(inserter, a); break;
  case LLVMAlloca: check_array_length(inserter, a); break;
  case LLVMCall:
    if (LLVMGetTypeKind(LLVMTypeOf(a)) == LLVMIntegerTypeKind)
      check_builtin(inserter, a);
    break;
  default: break;
  }
}

void insert_arithmetic_checks(struct inserter *inserter) {
  LLVMValueRef at = inserter->instruction;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(at);
  if (opcode == LLVMUnreachable)
    inserter_report_if(inserter, FINDING_UNREACHABLE,
                       LLVMConstAllOnes(LLVMInt1TypeInContext(inserter->context)),
                       "execution reached an unreachable program point");
  if (opcode == LLVMCall)
    check_marked(inserter);
  bool is_binary = LLVMIsABinaryOperator(at);
  if (!is_binary && !LLVMIsAUnaryInstruction(at) && opcode != LLVMCall)
    return;
  LLVMValueRef a = operand_of(inserter, 0), b = is_binary ? operand_of(inserter, 1) : a;
  if (LLVMGetTypeKind(LLVMTypeOf(a)) != LLVMVectorTypeKind) {
    check_lane(inserter, opcode, a, b);
    return;
  }
  for (unsigned lane = 0; lane < LLVMGetVectorSize(LLVMTypeOf(a)); lane++) {
    LLVMValueRef index = LLVMConstInt(inserter->word, lane, false);
    LLVMValueRef left = LLVMBuildExtractElement(inserter->builder, a, index, "");
    check_lane(inserter, opcode, left, LLVMBuildExtractElement(inserter->builder, b, index, ""));
  }
}
