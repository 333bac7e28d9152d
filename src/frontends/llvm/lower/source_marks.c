// A check ends its block with a branch to the rest of the code or to a call of its handler, and all
// its instructions are marked `nosanitize`.
#include "frontends/llvm/lower/source_marks.h"

#include "base/alloc.h"
#include "base/text.h"
#include "frontends/llvm/compiler/cast_alignment.h"
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/debug/variables.h"
#include "frontends/llvm/lower/builder.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

#define HANDLER "__ubsan_handle_"
#define MARKED "tine.marked" // an attribute of functions

// The marks are stored in objects, so they are names and not numbers.
static const struct {
  enum check check;
  const char *mark;
} kept_checks[] = {
    {CHECK_CONSTANT_SIGNED_SHIFT, "tine.check.signed-shift"},
    {CHECK_CONSTANT_SHIFT, "tine.check.shift"},
    {CHECK_CONSTANT_DIVISION, "tine.check.division"},
    {CHECK_FLOAT_FITS, "tine.check.float-cast"},
    {CHECK_NEGATIVE_LENGTH, "tine.check.length"},
    {CHECK_EMPTY_ARRAY, "tine.check.empty"},
    {CHECK_INDEX, "tine.check.index"},
    {CHECK_VALID_VALUE, "tine.check.value"},
};

static unsigned kind_of(LLVMValueRef value, const char *mark) {
  return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(value)), mark, strlen(mark));
}

bool source_mark_is_on(LLVMValueRef instruction, const char *mark) {
  return LLVMIsAInstruction(instruction) && LLVMHasMetadata(instruction) &&
         LLVMGetMetadata(instruction, kind_of(instruction, mark));
}

bool source_marks_are_in(LLVMValueRef function) {
  return LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex, MARKED,
                                       strlen(MARKED));
}

static void set_mark(LLVMValueRef instruction, const char *mark) {
  LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
  LLVMSetMetadata(instruction, kind_of(instruction, mark),
                  LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0)));
}

enum check source_mark_check(LLVMValueRef call) {
  for (size_t i = 0; i < COUNT_OF(kept_checks); i++)
    if (source_mark_is_on(call, kept_checks[i].mark))
      return kept_checks[i].check;
  return CHECK_COUNT;
}

enum check source_mark_handler(const char *name) {
  static const char *const operations[] = {"add", "sub", "mul", "negate"};
  for (size_t i = 0; text_starts_with(name, HANDLER) && i < COUNT_OF(operations); i++)
    if (text_starts_with(name + strlen(HANDLER), operations[i]) &&
        strstr(name, "_overflow_minimal"))
      return CHECK_OVERFLOW;
  return CHECK_COUNT;
}

struct marker {
  LLVMModuleRef module;
  LLVMBuilderRef builder;
  unsigned nosanitize;
};

static bool is_sanitizers(const struct marker *marker, LLVMValueRef value) {
  return LLVMIsAInstruction(value) && LLVMHasMetadata(value) &&
         LLVMGetMetadata(value, marker->nosanitize);
}

static bool is_false(LLVMValueRef value) { return LLVMIsAConstantInt(value) && LLVMIsNull(value); }

static bool has_opcode(LLVMValueRef value, LLVMOpcode opcode) {
  return value && LLVMGetInstructionOpcode(value) == opcode;
}

// llvm.expect means nothing to a native build of the same code, and llvm.assume outlasts passes.
LLVMValueRef source_mark_add_check(LLVMBuilderRef builder, enum check check, LLVMValueRef holds) {
  bool must_last = check == CHECK_VALID_VALUE;
  const char *name = must_last ? "llvm.assume" : "llvm.expect";
  LLVMTypeRef bit = LLVMTypeOf(holds);
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder))),
      LLVMLookupIntrinsicID(name, strlen(name)), &bit, !must_last);
  LLVMValueRef call = LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee,
                                     (LLVMValueRef[]){holds, LLVMConstInt(bit, 1, false)},
                                     LLVMCountParams(callee), "");
  for (size_t i = 0; i < COUNT_OF(kept_checks); i++)
    if (kept_checks[i].check == check)
      set_mark(call, kept_checks[i].mark);
  return call;
}

static void keep_check(struct marker *marker, LLVMValueRef branch, enum check check,
                       LLVMValueRef holds) {
  LLVMPositionBuilderBefore(marker->builder, branch);
  LLVMInstructionSetDebugLoc(source_mark_add_check(marker->builder, check, holds),
                             LLVMInstructionGetDebugLoc(branch));
}

// The operation that a check guards follows it at once, unless clang has computed its result.
static LLVMValueRef guarded_by(LLVMValueRef branch) {
  LLVMValueRef next = LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0));
  return LLVMIsABinaryOperator(next) || LLVMIsACastInst(next) ? next : NULL;
}

// The condition is `count is valid`, and for a signed left shift `that & no bit is lost`.
static void mark_shift(struct marker *marker, LLVMValueRef branch, LLVMValueRef keeps_bits) {
  LLVMValueRef holds = LLVMGetCondition(branch), shift = guarded_by(branch);
  LLVMValueRef is_valid = keeps_bits ? LLVMGetOperand(holds, 0) : holds;
  if (has_opcode(shift, LLVMShl) && keeps_bits)
    set_mark(shift, MARK_SIGNED);
  if (has_opcode(shift, LLVMShl) || has_opcode(shift, LLVMLShr) || has_opcode(shift, LLVMAShr))
    return;
  if (is_false(is_valid))
    keep_check(marker, branch, CHECK_CONSTANT_SHIFT, is_valid);
  else if (keeps_bits && is_false(keeps_bits))
    keep_check(marker, branch, CHECK_CONSTANT_SIGNED_SHIFT, keeps_bits);
}

// The check of a signed offset compares the sum with the pointer both ways.
static void mark_offset(const struct marker *marker, LLVMValueRef branch) {
  bool rises = false, falls = false;
  LLVMValueRef at = branch;
  for (; is_sanitizers(marker, at) && !LLVMIsAGetElementPtrInst(at);
       at = LLVMGetPreviousInstruction(at)) {
    LLVMIntPredicate predicate = LLVMIsAICmpInst(at) ? LLVMGetICmpPredicate(at) : LLVMIntEQ;
    rises |= predicate == LLVMIntUGE;
    falls |= predicate == LLVMIntULE || predicate == LLVMIntULT;
  }
  if (rises != falls && LLVMIsAGetElementPtrInst(at) &&
      !LLVMIsConstant(LLVMGetOperand(at, (unsigned)LLVMGetNumOperands(at) - 1)))
    set_mark(at, rises ? MARK_ADDS : MARK_SUBTRACTS);
}

// A type may have a variable length where no array is made, as a pointer to rows does.
static void mark_length(struct marker *marker, LLVMValueRef branch) {
  LLVMValueRef holds = LLVMIsAICmpInst(LLVMGetCondition(branch));
  if (!holds)
    return;
  LLVMPositionBuilderBefore(marker->builder, branch);
  if (LLVMGetICmpPredicate(holds) == LLVMIntSGT)
    keep_check(marker, branch, CHECK_NEGATIVE_LENGTH,
               LLVMBuildICmp(marker->builder, LLVMIntSGE, LLVMGetOperand(holds, 0),
                             LLVMGetOperand(holds, 1), ""));
  keep_check(marker, branch, CHECK_EMPTY_ARRAY, holds);
}

// The lowering finds most rows by their types. It cannot for a row of variable length, or for one
// that a pointer leads to, which looks like a member of a union.
static void mark_index(struct marker *marker, LLVMValueRef branch) {
  LLVMValueRef holds = LLVMIsAICmpInst(LLVMGetCondition(branch));
  LLVMValueRef element = LLVMGetFirstInstruction(LLVMGetSuccessor(branch, 0));
  if (LLVMIsACastInst(element))
    element = LLVMGetNextInstruction(element);
  if (!holds || LLVMGetICmpPredicate(holds) != LLVMIntULT || !LLVMIsAGetElementPtrInst(element))
    return;
  LLVMValueRef row = LLVMGetOperand(element, 0);
  if (LLVMIsALoadInst(row) ||
      (!LLVMIsConstant(LLVMGetOperand(holds, 1)) && !LLVMIsAAllocaInst(row)))
    keep_check(marker, branch, CHECK_INDEX, holds);
}

// Of UBSan's checks of an object's class, those of downcasts become calls of the runtime. The
// handler gets a description of the check, and the pointer.
static void mark_downcast(struct marker *marker, LLVMValueRef branch, LLVMValueRef call) {
  enum { CLASS = 2, PURPOSE = 3, DOWNCAST_OF_POINTER = 6, DOWNCAST_OF_REFERENCE = 7 };
  LLVMValueRef description = LLVMGetInitializer(LLVMGetOperand(call, 0));
  uint64_t purpose = LLVMConstIntGetZExtValue(LLVMGetAggregateElement(description, PURPOSE));
  if ((purpose != DOWNCAST_OF_POINTER && purpose != DOWNCAST_OF_REFERENCE) ||
      !LLVMGetNumOperands(LLVMGetOperand(call, 1)))
    return;
  LLVMValueRef arguments[] = {LLVMGetOperand(LLVMGetOperand(call, 1), 0),
                              LLVMGetAggregateElement(description, CLASS)};
  LLVMTypeRef pointer = LLVMTypeOf(arguments[0]);
  LLVMTypeRef type =
      LLVMFunctionType(LLVMTypeOf(call), (LLVMTypeRef[]){pointer, pointer}, 2, false);
  LLVMPositionBuilderBefore(marker->builder, branch);
  LLVMInstructionSetDebugLoc(
      LLVMBuildCall2(marker->builder, type,
                     module_declare(marker->module, "__tine_check_downcast", type), arguments, 2,
                     ""),
      LLVMInstructionGetDebugLoc(branch));
}

static void mark(struct marker *marker, LLVMValueRef branch, LLVMValueRef call,
                 LLVMValueRef keeps_bits) {
  const char *handler = LLVMGetValueName2(LLVMGetCalledValue(call), &(size_t){0}) + strlen(HANDLER);
  LLVMValueRef holds = LLVMGetCondition(branch), guarded = guarded_by(branch);
  if (text_starts_with(handler, "shift"))
    mark_shift(marker, branch, keeps_bits);
  else if (text_starts_with(handler, "dynamic_type"))
    mark_downcast(marker, branch, call);
  else if (text_starts_with(handler, "pointer"))
    mark_offset(marker, branch);
  else if (text_starts_with(handler, "out_of_bounds"))
    mark_index(marker, branch);
  else if (text_starts_with(handler, "vla"))
    mark_length(marker, branch);
  else if (text_starts_with(handler, "float") && is_false(holds))
    keep_check(marker, branch, CHECK_FLOAT_FITS, holds);
  else if (text_starts_with(handler, "divrem") && is_false(holds) &&
           !(guarded && LLVMGetInstructionOpcode(guarded) >= LLVMUDiv &&
             LLVMGetInstructionOpcode(guarded) <= LLVMSRem))
    keep_check(marker, branch, CHECK_CONSTANT_DIVISION, holds);
}

// Replaces a block's branch by the code of `rest`, and drops the branch's other way.
static void join(struct marker *marker, LLVMValueRef branch, LLVMBasicBlockRef rest,
                 LLVMBasicBlockRef dropped) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(branch);
  LLVMInstructionEraseFromParent(branch);
  if (dropped)
    LLVMDeleteBasicBlock(dropped);
  LLVMReplaceAllUsesWith(LLVMBasicBlockAsValue(rest), LLVMBasicBlockAsValue(block));
  LLVMPositionBuilderAtEnd(marker->builder, block);
  for (LLVMValueRef at; (at = LLVMGetFirstInstruction(rest));) {
    char *name = xstrdup(LLVMGetValueName2(at, &(size_t){0}));
    debug_records records = debug_records_take(at);
    LLVMInstructionRemoveFromParent(at);
    LLVMSetCurrentDebugLocation2(marker->builder, NULL);
    LLVMInsertIntoBuilderWithName(marker->builder, at, name);
    debug_records_put(&records, at);
    free(name);
  }
  // Debug records that no instruction takes would pass to the next block that gets this address.
  LLVMPositionBuilderAtEnd(marker->builder, rest);
  LLVMBuildUnreachable(marker->builder);
  LLVMDeleteBasicBlock(rest);
}

// The call of one of UBSan's handlers that the block is there for, or NULL.
static LLVMValueRef handler_of(LLVMBasicBlockRef block) {
  LLVMValueRef call = LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(block));
  return LLVMIsACallInst(call) && name_starts_with(LLVMGetCalledValue(call), HANDLER) ? call : NULL;
}

// A check of an object's class is skipped for a null pointer. These are the ways into it and out.
static bool is_guarded(LLVMBasicBlockRef block) {
  return FLAG_IS(LLVMGetBasicBlockName(block), "not.null*", "vptr.not.null*");
}

static bool ends_guard(LLVMBasicBlockRef block) {
  return FLAG_IS(LLVMGetBasicBlockName(block), "null*", "vptr.null*") &&
         !LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(block)));
}

static void remove_checks(struct marker *marker, LLVMBasicBlockRef block) {
  LLVMValueRef keeps_bits = NULL;
  for (LLVMValueRef branch; is_sanitizers(marker, branch = LLVMGetBasicBlockTerminator(block)) &&
                            LLVMIsABranchInst(branch);) {
    LLVMBasicBlockRef yes = LLVMGetSuccessor(branch, 0);
    if (LLVMIsConditional(branch) ? is_guarded(yes) : ends_guard(yes)) {
      join(marker, branch, yes, NULL);
      continue;
    }
    if (!LLVMIsConditional(branch))
      return;
    LLVMBasicBlockRef no = LLVMGetSuccessor(branch, 1);
    LLVMValueRef phi = LLVMIsAPHINode(LLVMGetFirstInstruction(no));
    if (handler_of(no)) {
      mark(marker, branch, handler_of(no), keeps_bits);
      keeps_bits = NULL;
      join(marker, branch, yes, no);
    } else if (phi && LLVMCountIncoming(phi) == 2 && LLVMGetIncomingBlock(phi, 1) == yes) {
      // A shift's bits are looked at only if its count is valid.
      keeps_bits = LLVMConstInt(LLVMTypeOf(phi), !is_false(LLVMGetIncomingValue(phi, 1)), false);
      LLVMReplaceAllUsesWith(phi, keeps_bits);
      LLVMInstructionEraseFromParent(phi);
      join(marker, branch, no, yes);
    } else {
      return;
    }
  }
}

// The builder would fold an operation on constants, so it gets them afterwards.
static void restore_arithmetic(struct marker *marker, LLVMValueRef result, LLVMValueRef call) {
  LLVMOpcode opcode = calls_named(call, "sadd.")   ? LLVMAdd
                      : calls_named(call, "ssub.") ? LLVMSub
                                                   : LLVMMul;
  LLVMPositionBuilderBefore(marker->builder, LLVMGetNextInstruction(result));
  LLVMValueRef plain = LLVMBuildBinOp(marker->builder, opcode, result, result, "");
  LLVMReplaceAllUsesWith(result, plain);
  LLVMSetOperand(plain, 0, LLVMGetOperand(call, 0));
  LLVMSetOperand(plain, 1, LLVMGetOperand(call, 1));
  LLVMSetNSW(plain, true);
  LLVMInstructionSetDebugLoc(plain, LLVMInstructionGetDebugLoc(call));
}

static void remove_leftovers(struct marker *marker, LLVMBasicBlockRef block) {
  LLVMValueRef at = LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(block));
  for (LLVMValueRef earlier; at; at = earlier) {
    earlier = LLVMGetPreviousInstruction(at);
    if (!is_sanitizers(marker, at) || LLVMIsAStoreInst(at) ||
        (LLVMIsACallInst(at) && !calls_named(at, ".with.overflow.")))
      continue;
    if (LLVMGetFirstUse(at) && LLVMIsAExtractValueInst(at) && !*LLVMGetIndices(at) &&
        calls_named(LLVMGetOperand(at, 0), ".with.overflow."))
      restore_arithmetic(marker, at, LLVMGetOperand(at, 0));
    if (!LLVMGetFirstUse(at))
      LLVMInstructionEraseFromParent(at);
  }
}

// The handlers' declarations, and the descriptions of types that they would have been given.
static void remove_unused(LLVMModuleRef module) {
  for (LLVMValueRef at = LLVMGetFirstFunction(module), next; at; at = next) {
    next = LLVMGetNextFunction(at);
    if (!LLVMGetFirstUse(at) && name_starts_with(at, HANDLER) && LLVMIsDeclaration(at))
      LLVMDeleteFunction(at);
  }
  for (LLVMValueRef at = LLVMGetLastGlobal(module), next; at; at = next) {
    next = LLVMGetPreviousGlobal(at);
    if (!LLVMGetFirstUse(at) &&
        (LLVMGetLinkage(at) == LLVMPrivateLinkage || name_starts_with(at, "__ubsan_")))
      LLVMDeleteGlobal(at);
  }
}

// A large module is linked before its bodies are read.
static void declare_needs(LLVMModuleRef module) {
  LLVMTypeRef nothing = LLVMVoidTypeInContext(LLVMGetModuleContext(module));
  string_vector needs = {0};
  assembly_list_module_needs(module, &needs);
  VECTOR_EACH (name, needs)
    module_declare(module, *name, LLVMFunctionType(nothing, NULL, 0, false));
  VECTOR_FREE(needs);
}

void source_marks_make(LLVMModuleRef module) {
  LLVMContextRef context = LLVMGetModuleContext(module);
  struct marker marker = {module, LLVMCreateBuilderInContext(context),
                          LLVMGetMDKindIDInContext(context, "nosanitize", strlen("nosanitize"))};
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (!LLVMIsDeclaration(at)) {
      module_read_body(at);
      LLVMAddTargetDependentFunctionAttr(at, MARKED, "");
    }
  LLVMSetIsNewDbgInfoFormat(module, false);
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block)) {
      remove_checks(&marker, block);
      remove_leftovers(&marker, block);
    }
  cast_alignment_restore(module);
  remove_unused(module);
  declare_needs(module);
  LLVMDisposeBuilder(marker.builder);
}
