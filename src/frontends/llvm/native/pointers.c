// Checks of addresses for a native build: alignment, indexes and offsets. Each message has the
// words of UBSan's.
#include "frontends/llvm/input/module.h"
#include "frontends/llvm/lower/source_marks.h"
#include "frontends/llvm/native/checks.h"

#include <string.h>

static LLVMValueRef number(const struct inserter *inserter, uint64_t value) {
  return LLVMConstInt(inserter->word, value, false);
}

static LLVMValueRef as_word(struct inserter *inserter, LLVMValueRef value, bool is_signed) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind
             ? LLVMBuildPtrToInt(inserter->builder, value, inserter->word, "")
             : LLVMBuildIntCast2(inserter->builder, value, inserter->word, is_signed, "");
}

static LLVMValueRef compare(struct inserter *inserter, LLVMIntPredicate predicate, LLVMValueRef a,
                            LLVMValueRef b) {
  return LLVMBuildICmp(inserter->builder, predicate, a, b, "");
}

static LLVMValueRef is_misaligned(struct inserter *inserter, LLVMValueRef pointer,
                                  LLVMValueRef alignment) {
  LLVMValueRef rest =
      LLVMBuildURem(inserter->builder, as_word(inserter, pointer, false), alignment, "");
  return compare(inserter, LLVMIntNE, rest, number(inserter, 0));
}

static void check_alignment(struct inserter *inserter, LLVMValueRef pointer, uint64_t alignment) {
  if (alignment > 1 && inserter_wants(inserter, FINDING_MISALIGNED_ACCESS))
    inserter_report_if(inserter, FINDING_MISALIGNED_ACCESS,
                       is_misaligned(inserter, pointer, number(inserter, alignment)),
                       "access to a misaligned address");
}

// The array that the address is an element of, as in `&array[index]`; or NULL. One of a single
// element may be the old way to write a flexible member.
static LLVMTypeRef indexed_array(LLVMValueRef address) {
  if (!LLVMIsAGetElementPtrInst(address) || LLVMGetNumOperands(address) != 3 ||
      LLVMGetTypeKind(LLVMTypeOf(address)) != LLVMPointerTypeKind)
    return NULL;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
  return LLVMGetTypeKind(type) == LLVMArrayTypeKind && LLVMGetArrayLength2(type) > 1 ? type : NULL;
}

// Checks each array on the way to an access, whose size is NULL if it is of one element.
static void check_indexes(struct inserter *inserter, LLVMValueRef address, LLVMValueRef size) {
  LLVMBuilderRef builder = inserter->builder;
  for (; LLVMIsAGetElementPtrInst(address); address = LLVMGetOperand(address, 0), size = NULL) {
    LLVMTypeRef array = indexed_array(address);
    if (!array)
      continue;
    LLVMValueRef index = as_word(inserter, LLVMGetOperand(address, 2), true);
    LLVMValueRef length = number(inserter, LLVMGetArrayLength2(array));
    LLVMValueRef outside = compare(inserter, size ? LLVMIntUGT : LLVMIntUGE, index, length);
    if (size) {
      uint64_t element = LLVMABISizeOfType(inserter->layout, LLVMGetElementType(array));
      LLVMValueRef room = LLVMBuildMul(builder, LLVMBuildSub(builder, length, index, ""),
                                       number(inserter, element), "");
      outside = LLVMBuildOr(builder, outside, compare(inserter, LLVMIntUGT, size, room), "");
    }
    inserter_report_if(inserter, FINDING_OUT_OF_BOUNDS, outside,
                       "access out of bounds for type of its array");
  }
}

static void check_access(struct inserter *inserter, LLVMValueRef address, uint64_t alignment,
                         LLVMValueRef size) {
  check_alignment(inserter, address, alignment);
  if (inserter_wants(inserter, FINDING_OUT_OF_BOUNDS))
    check_indexes(inserter, address, size ? as_word(inserter, size, false) : NULL);
}

static void check_block_operation(struct inserter *inserter) {
  LLVMValueRef call = inserter->instruction;
  for (unsigned i = 0; i < (LLVMIsAMemSetInst(call) ? 1U : 2U); i++) {
    LLVMAttributeRef aligned = LLVMGetCallSiteEnumAttribute(call, i + 1, attribute_named("align"));
    check_access(inserter, LLVMGetOperand(call, i),
                 aligned ? LLVMGetEnumAttributeValue(aligned) : 1, LLVMGetOperand(call, 2));
  }
}

static bool is_negation(LLVMValueRef index) {
  return LLVMIsAInstruction(index) && LLVMGetInstructionOpcode(index) == LLVMSub &&
         LLVMIsNull(LLVMGetOperand(index, 0));
}

// Works out the address with integers that are too wide to wrap.
static void check_offset(struct inserter *inserter) {
  LLVMBuilderRef builder = inserter->builder;
  LLVMValueRef at = inserter->instruction;
  LLVMTypeRef element = LLVMGetGEPSourceElementType(at);
  unsigned last = (unsigned)LLVMGetNumOperands(at) - 1;
  if (last == 2 && LLVMGetTypeKind(element) == LLVMArrayTypeKind)
    element = LLVMGetElementType(element);
  else if (last != 1)
    return;
  if (LLVMGetTypeKind(LLVMTypeOf(at)) != LLVMPointerTypeKind)
    return;
  LLVMTypeRef wide = LLVMIntTypeInContext(inserter->context, 128);
  LLVMValueRef index = LLVMGetOperand(at, last);
  bool subtracts = source_mark_is_on(at, MARK_SUBTRACTS) && is_negation(index);
  bool is_signed = !subtracts && !source_mark_is_on(at, MARK_ADDS);
  index = subtracts ? LLVMGetOperand(index, 1) : index;
  LLVMValueRef offset =
      LLVMBuildMul(builder, LLVMBuildIntCast2(builder, index, wide, is_signed, ""),
                   LLVMConstInt(wide, LLVMABISizeOfType(inserter->layout, element), false), "");
  LLVMValueRef base =
      LLVMBuildZExt(builder, as_word(inserter, LLVMGetOperand(at, 0), false), wide, "");
  LLVMValueRef sum = LLVMBuildBinOp(builder, subtracts ? LLVMSub : LLVMAdd, base, offset, "");
  LLVMValueRef zero = LLVMConstNull(wide);
  LLVMValueRef greatest = LLVMBuildZExt(builder, LLVMConstAllOnes(inserter->word), wide, "");
  LLVMValueRef has_null = LLVMBuildOr(builder, compare(inserter, LLVMIntEQ, base, zero),
                                      compare(inserter, LLVMIntEQ, sum, zero), "");
  // UBSan also takes an offset that does not fit a signed word for an overflow.
  LLVMValueRef fitted = LLVMBuildSExt(builder, as_word(inserter, offset, true), wide, "");
  LLVMValueRef wraps = LLVMBuildOr(builder, compare(inserter, LLVMIntUGT, sum, greatest),
                                   compare(inserter, LLVMIntNE, fitted, offset), "");
  inserter_report_if(inserter, FINDING_POINTER_OVERFLOW, LLVMBuildOr(builder, wraps, has_null, ""),
                     "pointer index expression overflowed");
  LLVMTypeRef array = indexed_array(at);
  if (array)
    inserter_report_if(inserter, FINDING_POINTER_OVERFLOW,
                       compare(inserter, LLVMIntUGT, as_word(inserter, LLVMGetOperand(at, 2), true),
                               number(inserter, LLVMGetArrayLength2(array))),
                       "pointer out of bounds for type of its array");
}

// The compiler drops an array that nothing uses.
static void touch_variable(struct inserter *inserter) {
  inserter_move(inserter, true);
  LLVMTypeRef byte = LLVMInt8TypeInContext(inserter->context);
  LLVMSetVolatile(LLVMBuildLoad2(inserter->builder, byte, inserter->instruction, ""), true);
}

// An assumption of alignment is a bundle of a pointer and the alignment.
static void check_assumptions(struct inserter *inserter) {
  for (unsigned i = 0; i < LLVMGetNumOperandBundles(inserter->instruction); i++) {
    LLVMOperandBundleRef bundle = LLVMGetOperandBundleAtIndex(inserter->instruction, i);
    size_t length;
    const char *tag = LLVMGetOperandBundleTag(bundle, &length);
    if (strncmp(tag, "align", length) == 0 && LLVMGetNumOperandBundleArgs(bundle) == 2) {
      LLVMValueRef alignment = as_word(inserter, LLVMGetOperandBundleArgAtIndex(bundle, 1), false);
      inserter_report_if(
          inserter, FINDING_INVALID_BUILTIN,
          is_misaligned(inserter, LLVMGetOperandBundleArgAtIndex(bundle, 0), alignment),
          "assumption is violated: the pointer is less aligned");
    }
    LLVMDisposeOperandBundle(bundle);
  }
}

static bool is_static_address(LLVMValueRef value) {
  return LLVMIsAConstantExpr(value) && LLVMGetConstOpcode(value) == LLVMPtrToInt;
}

// AddressSanitizer passes over a difference in which one pointer is a constant.
void insert_difference_probe(struct inserter *inserter) {
  LLVMValueRef at = inserter->instruction;
  if (!inserter_wants(inserter, FINDING_INVALID_POINTER_PAIR) ||
      LLVMGetInstructionOpcode(at) != LLVMSub || LLVMTypeOf(at) != inserter->word)
    return;
  LLVMValueRef pair[] = {LLVMGetOperand(at, 0), LLVMGetOperand(at, 1)};
  if (is_static_address(pair[0]) || is_static_address(pair[1]))
    inserter_call(inserter, "__sanitizer_ptr_sub", pair, COUNT_OF(pair));
}

void insert_pointer_checks(struct inserter *inserter) {
  LLVMValueRef at = inserter->instruction;
  if (LLVMIsALoadInst(at) || LLVMIsAAtomicRMWInst(at) || LLVMIsAAtomicCmpXchgInst(at))
    check_access(inserter, LLVMGetOperand(at, 0), LLVMGetAlignment(at), NULL);
  else if (LLVMIsAStoreInst(at))
    check_access(inserter, LLVMGetOperand(at, 1), LLVMGetAlignment(at), NULL);
  else if (LLVMIsAMemIntrinsic(at))
    check_block_operation(inserter);
  else if (strcmp(inserter_callee(inserter), "llvm.assume") == 0)
    check_assumptions(inserter);
  else if (LLVMIsAGetElementPtrInst(at) && inserter_wants(inserter, FINDING_POINTER_OVERFLOW))
    check_offset(inserter);
  else if (LLVMIsAAllocaInst(at) && inserter_wants(inserter, FINDING_STACK_OVERFLOW))
    touch_variable(inserter);
}
