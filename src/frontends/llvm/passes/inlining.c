// A function qualifies if it is small and unoptimised, and all its variables live in registers. It
// then has no object that could outlive it, and LLVM knows nothing of what is loaded from them.
// What it could still fold as it copies the body lies within one expression, and is looked for
// here.
#include "frontends/llvm/passes/inlining.h"

#include "frontends/llvm/lower/builder.h"

#include <string.h>

enum { MOST_LEAF_INSTRUCTIONS = 60, MOST_HELPER_INSTRUCTIONS = 120 };
enum { MOST_CALLER_INSTRUCTIONS = 4000 }; // frames grow with the code, and a fork copies one

static const char mark[] = "tine.inlined";

#define INSTRUCTION_EACH(at, function)                                    \
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block; \
       block = LLVMGetNextBasicBlock(block))                              \
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; (at) = LLVMGetNextInstruction(at))

struct chooser {
  enum safe_inlining which;
  unsigned depth; // of calls
  struct map seen;
  struct map sizes; // of each chosen function, with what is inlined into it
};

static unsigned mark_kind(LLVMValueRef value) {
  return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(value)), mark, strlen(mark));
}

bool inlining_owns(LLVMValueRef instruction) {
  return LLVMHasMetadata(instruction) && LLVMGetMetadata(instruction, mark_kind(instruction));
}

static bool is_signed_arithmetic(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul) && LLVMGetNSW(instruction);
}

// Lowering heeds the scopes of variables only in such a function.
static bool is_plain(LLVMValueRef function) {
  LLVMLinkage linkage = LLVMGetLinkage(function);
  if (LLVMIsDeclaration(function) ||
      (linkage != LLVMInternalLinkage && linkage != LLVMExternalLinkage))
    return false;
  bool reads_variable = false;
  INSTRUCTION_EACH (at, function) {
    bool is_read = false;
    if (call_returns_twice(at))
      return false;
    reads_variable |= LLVMIsAAllocaInst(at) && variable_fits_register(at, &is_read) && is_read;
  }
  return reads_variable || variables_look_unoptimised(function);
}

// It was read from memory and at most resized, so LLVM knows nothing of its low bits. A bool is
// not such a value: LLVM takes a divisor that can only be 0 or 1 to be 1.
static bool is_loaded(LLVMValueRef value) {
  while (LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) ||
         (LLVMIsATruncInst(value) && LLVMGetIntTypeWidth(LLVMTypeOf(value)) > 1))
    value = LLVMGetOperand(value, 0);
  return LLVMIsALoadInst(value);
}

// LLVM cannot find it to be a constant, as it does for `x & 0`.
static bool varies(LLVMValueRef value) {
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMXor: return varies(LLVMGetOperand(value, 0)) || varies(LLVMGetOperand(value, 1));
  default: return is_loaded(value);
  }
}

// LLVM reads a constant itself, and one that is all zeros at any index.
static bool may_point_into_constant(LLVMValueRef pointer) {
  while (LLVMIsAGetElementPtrInst(pointer) ||
         (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMGetElementPtr))
    pointer = LLVMGetOperand(pointer, 0);
  if (LLVMIsAGlobalVariable(pointer))
    return LLVMIsGlobalConstant(pointer);
  if (LLVMIsACallInst(pointer)) {
    LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(pointer));
    return !callee || !LLVMIsDeclaration(callee);
  }
  return !LLVMIsAAllocaInst(pointer) && !LLVMIsALoadInst(pointer);
}

static bool may_fold_division_or_shift(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  LLVMValueRef left = LLVMGetOperand(instruction, 0), right = LLVMGetOperand(instruction, 1);
  if (LLVMIsAConstantInt(right) && LLVMGetIntTypeWidth(LLVMTypeOf(right)) <= 64) {
    long long value = LLVMConstIntGetSExtValue(right);
    return value < 1 || (opcode >= LLVMShl && value >= LLVMGetIntTypeWidth(LLVMTypeOf(right)));
  }
  if (!is_loaded(right))
    return true;
  return LLVMIsAConstantInt(left) ? LLVMIsNull(left) || opcode == LLVMAShr : !varies(left);
}

// LLVM simplifies the body as it copies it, and assumes that no operation is faulty.
static bool may_lose_check(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem:
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr: return may_fold_division_or_shift(instruction);
  // If all its ways are one, it is dropped, and with it the check that its value is set.
  case LLVMSwitch:
    return LLVMGetSuccessor(instruction, LLVMGetNumSuccessors(instruction) - 1) ==
           LLVMGetSwitchDefaultDest(instruction);
  case LLVMLoad: return may_point_into_constant(LLVMGetOperand(instruction, 0));
  // A constant result would be an operand in the caller, which may be copied in its turn.
  case LLVMRet:
    return LLVMGetNumOperands(instruction) && LLVMIsConstant(LLVMGetOperand(instruction, 0));
  default:
    return is_signed_arithmetic(instruction) && !varies(LLVMGetOperand(instruction, 0)) &&
           !varies(LLVMGetOperand(instruction, 1));
  }
}

static uint64_t size_if_chosen(struct chooser *chooser, LLVMValueRef function);

// What the instruction adds to the size of an inlined body; UINT32_MAX if it forbids inlining.
static uint64_t cost_of(struct chooser *chooser, LLVMValueRef instruction) {
  if (LLVMIsADbgInfoIntrinsic(instruction) || calls_named(instruction, "llvm.lifetime."))
    return 0;
  if (LLVMIsAAllocaInst(instruction))
    return variable_fits_register(instruction, &(bool){false}) ? 0 : UINT32_MAX;
  if (LLVMIsAInvokeInst(instruction) || LLVMIsACallBrInst(instruction) ||
      may_lose_check(instruction))
    return UINT32_MAX;
  if (!LLVMIsACallInst(instruction))
    return 1;
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  if (callee && LLVMIsDeclaration(callee))
    return chooser->which == INLINE_HELPERS && !LLVMGetIntrinsicID(callee) ? 1 : UINT32_MAX;
  // So no chosen function is part of a recursion, where its frame would count towards an overflow.
  // Each call adds to the size, so a longer chain is too large anyway.
  bool looks = ++chooser->depth <= MOST_HELPER_INSTRUCTIONS && callee;
  uint64_t size = looks ? size_if_chosen(chooser, callee) : 0;
  chooser->depth--;
  return size ? size : UINT32_MAX;
}

static bool takes_copies(LLVMValueRef function) {
  for (unsigned i = 0; i < LLVMCountParams(function); i++)
    if (LLVMGetEnumAttributeAtIndex(function, i + 1, attribute_named("byval")))
      return true;
  return LLVMIsFunctionVarArg(LLVMGlobalGetValueType(function));
}

// 0 if it is not.
static uint64_t size_if_chosen(struct chooser *chooser, LLVMValueRef function) {
  if ((*map_slot(&chooser->seen, (uintptr_t)function))++ || !is_plain(function) ||
      takes_copies(function))
    return map_get(&chooser->sizes, (uintptr_t)function);
  uint64_t size = 0;
  uint64_t most =
      chooser->which == INLINE_LEAVES ? MOST_LEAF_INSTRUCTIONS : MOST_HELPER_INSTRUCTIONS;
  INSTRUCTION_EACH (at, function)
    if ((size += cost_of(chooser, at)) > most)
      return 0;
  map_put(&chooser->sizes, (uintptr_t)function, size);
  return size;
}

static void clear_at_returns(LLVMBuilderRef builder, LLVMValueRef function, LLVMValueRef variable) {
  INSTRUCTION_EACH (at, function)
    if (LLVMIsAReturnInst(at)) {
      LLVMPositionBuilderBefore(builder, at);
      LLVMBuildStore(builder, LLVMConstNull(LLVMGetAllocatedType(variable)), variable);
    }
}

static void mark_body(LLVMValueRef function) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef word = LLVMIntPtrTypeInContext(context, LLVMGetModuleDataLayout(module));
  LLVMValueRef node = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  INSTRUCTION_EACH (at, function) {
    if (!LLVMIsAAllocaInst(at) && !is_signed_arithmetic(at))
      continue;
    LLVMSetMetadata(at, mark_kind(at), node);
    // A path goes on after an overflow, to branches that LLVM would take to be dead.
    if (!LLVMIsAAllocaInst(at)) {
      LLVMSetNSW(at, false);
      continue;
    }
    // A pointer that stayed in the caller's frame would hide a leak.
    LLVMTypeRef type = LLVMGetAllocatedType(at);
    if (type == word || LLVMGetTypeKind(type) == LLVMPointerTypeKind)
      clear_at_returns(builder, function, at);
  }
  LLVMDisposeBuilder(builder);
}

static void mark_calls(struct chooser *chooser, LLVMValueRef caller) {
  LLVMAttributeRef always = LLVMCreateEnumAttribute(LLVMGetTypeContext(LLVMTypeOf(caller)),
                                                    attribute_named("alwaysinline"), 0);
  uint64_t size = 0;
  INSTRUCTION_EACH (at, caller) {
    LLVMValueRef callee = LLVMIsACallInst(at) ? LLVMIsAFunction(LLVMGetCalledValue(at)) : NULL;
    uint64_t added = callee ? size_if_chosen(chooser, callee) : 0;
    if (added && (size += added) <= MOST_CALLER_INSTRUCTIONS)
      LLVMAddCallSiteAttribute(at, LLVMAttributeFunctionIndex, always);
  }
}

void inlining_choose(LLVMModuleRef module, enum safe_inlining which) {
  if (which == INLINE_NOTHING)
    return;
  struct chooser chooser = {.which = which};
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at))
    if (is_plain(at))
      mark_calls(&chooser, at);
  MAP_EACH (entry, chooser.sizes)
    mark_body((LLVMValueRef)entry->key);
  map_free(&chooser.seen);
  map_free(&chooser.sizes);
}
