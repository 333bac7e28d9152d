// What a native build does around calls: it checks their types and the ranges that they copy, and
// probes those that go into libc.
#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/input/module.h"
#include "frontends/llvm/native/checks.h"

static bool has_kind(LLVMValueRef value, LLVMTypeKind kind) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == kind;
}

// NULL unless the instruction is a call that code may follow, of something other than assembly.
static LLVMValueRef ordinary_call(const struct inserter *inserter) {
  LLVMValueRef call = LLVMIsACallInst(inserter->instruction);
  return call && !LLVMIsAInlineAsm(LLVMGetCalledValue(call)) &&
                 LLVMGetTailCallKind(call) != LLVMTailCallKindMustTail
             ? call
             : NULL;
}

static bool fits_call(LLVMValueRef function, LLVMValueRef call) {
  unsigned count = LLVMCountParams(function);
  bool fits = count <= LLVMGetNumArgOperands(call) &&
              (has_kind(call, LLVMVoidTypeKind) ||
               LLVMTypeOf(call) == LLVMGetReturnType(LLVMGlobalGetValueType(function)));
  for (unsigned i = 0; fits && i < count; i++)
    fits = LLVMTypeOf(LLVMGetParam(function, i)) == LLVMTypeOf(LLVMGetOperand(call, i));
  return fits;
}

// Compares the callee with each function that the call does not fit.
static void check_callee(struct inserter *inserter, LLVMValueRef call) {
  LLVMBuilderRef builder = inserter->builder;
  LLVMValueRef callee = LLVMGetCalledValue(call);
  LLVMValueRef wrong = LLVMConstNull(LLVMInt1TypeInContext(inserter->context));
  for (LLVMValueRef at = LLVMGetFirstFunction(inserter->module); at; at = LLVMGetNextFunction(at))
    if ((at == callee || !LLVMIsAFunction(callee)) && !LLVMGetIntrinsicID(at) &&
        LLVMGetFirstUse(at) && !fits_call(at, call))
      wrong = LLVMBuildOr(builder, wrong, LLVMBuildICmp(builder, LLVMIntEQ, callee, at, ""), "");
  inserter_report_if(inserter, FINDING_INVALID_CALL, wrong,
                     "call to a function through an incorrect function type");
}

// The most elements that the function reads of a source.
static LLVMValueRef copy_limit(struct inserter *inserter, LLVMValueRef call, const char *name) {
  unsigned position = FLAG_IS(name, "memccpy") ? 3 : 2;
  bool is_limited = FLAG_IS(name, "*mem*", "*nc[pa][yt]*", "*lc[pa][yt]*") &&
                    position < LLVMGetNumArgOperands(call) &&
                    has_kind(LLVMGetOperand(call, position), LLVMIntegerTypeKind);
  return is_limited ? LLVMBuildIntCast2(inserter->builder, LLVMGetOperand(call, position),
                                        inserter->word, false, "")
                    : LLVMConstAllOnes(inserter->word);
}

// The first argument is the destination, and any other pointer may be a source.
static void check_overlap(struct inserter *inserter, LLVMValueRef call, const char *name) {
  unsigned count = LLVMGetNumArgOperands(call);
  if (!count || !has_kind(LLVMGetOperand(call, 0), LLVMPointerTypeKind))
    return;
  bool is_block = FLAG_IS(name, "*mem*");
  uint64_t unit = FLAG_IS(name, "*wc[sp]*", "*wmem*", "*wprintf*") ? sizeof(uint32_t) : 1;
  for (unsigned i = 1; i < count; i++) {
    if (!has_kind(LLVMGetOperand(call, i), LLVMPointerTypeKind))
      continue;
    inserter_move(inserter, false);
    LLVMValueRef arguments[] = {LLVMGetOperand(call, 0), LLVMGetOperand(call, i),
                                LLVMConstInt(inserter->word, unit, false),
                                copy_limit(inserter, call, name)};
    inserter_call(inserter, is_block ? "tine_replay_check_blocks" : "tine_replay_check_source",
                  arguments, COUNT_OF(arguments));
    inserter_move(inserter, true);
    if (!is_block)
      inserter_call(inserter, "tine_replay_check_written", arguments, COUNT_OF(arguments));
  }
}

static void check_not_null(struct inserter *inserter, LLVMValueRef pointer, const char *message) {
  inserter_report_if(inserter, FINDING_INVALID_VALUE,
                     LLVMBuildIsNull(inserter->builder, pointer, ""), message);
}

static void check_nonnull(struct inserter *inserter, LLVMValueRef call) {
  LLVMValueRef at = inserter->instruction,
               callee = call ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(at));
  unsigned nonnull = attribute_named("nonnull");
  for (unsigned i = 0; call && i < LLVMGetNumArgOperands(call); i++)
    if (LLVMGetCallSiteEnumAttribute(call, i + 1, nonnull) ||
        (callee && LLVMGetEnumAttributeAtIndex(callee, i + 1, nonnull)))
      check_not_null(inserter, LLVMGetOperand(call, i), "null pointer passed as argument");
  if (LLVMIsAReturnInst(at) &&
      LLVMGetEnumAttributeAtIndex(function, LLVMAttributeReturnIndex, nonnull))
    check_not_null(inserter, LLVMGetOperand(at, 0), "null pointer returned from function");
}

void insert_call_checks(struct inserter *inserter) {
  LLVMValueRef call = ordinary_call(inserter);
  const char *name = inserter_callee(inserter);
  if (inserter_wants(inserter, FINDING_INVALID_VALUE))
    check_nonnull(inserter, call);
  if (call && inserter_wants(inserter, FINDING_INVALID_CALL))
    check_callee(inserter, call);
  if (call && inserter_wants(inserter, FINDING_OVERLAPPING_COPY) &&
      FLAG_IS(name, "*cpy*", "*cat", "*cat_chk", "*xfrm", "*sprintf*", "*s[nw]printf*"))
    check_overlap(inserter, call, name);
}

static LLVMValueRef add_variable(struct inserter *inserter, LLVMTypeRef type) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(inserter->instruction);
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
  LLVMPositionBuilderBefore(inserter->builder, LLVMGetFirstInstruction(entry));
  LLVMValueRef variable = LLVMBuildAlloca(inserter->builder, type, "");
  inserter_move(inserter, false);
  return variable;
}

// Each argument goes through a variable, where the library can look at it and replace a pointer.
void insert_call_probe(struct inserter *inserter) {
  LLVMValueRef call = ordinary_call(inserter);
  LLVMValueRef callee = call ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
  if (!call || (callee && (LLVMGetIntrinsicID(callee) ||
                           (!LLVMIsDeclaration(callee) &&
                            LLVMGetLinkage(callee) != LLVMAvailableExternallyLinkage))))
    return;
  inserter_call(inserter, "tine_replay_enter_call", NULL, 0);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++) {
    LLVMValueRef value = LLVMGetOperand(call, i);
    LLVMTypeRef type = LLVMTypeOf(value);
    LLVMValueRef variable = add_variable(inserter, type);
    LLVMBuildStore(inserter->builder, value, variable);
    LLVMValueRef arguments[] = {
        variable, LLVMConstInt(inserter->word, LLVMStoreSizeOfType(inserter->layout, type), false)};
    inserter_call(inserter, "tine_replay_probe_value", arguments, COUNT_OF(arguments));
    if (!has_kind(value, LLVMPointerTypeKind))
      continue;
    inserter_call(inserter, "tine_replay_probe_pointer", &variable, 1);
    LLVMSetOperand(call, i, LLVMBuildLoad2(inserter->builder, type, variable, ""));
  }
  inserter_move(inserter, true);
  inserter_call(inserter, "tine_replay_leave_call", NULL, 0);
}
