// A function qualifies if it is small and unoptimised, and all its variables live in registers. It
// then has no object that could outlive it, and since each operand comes from a load, LLVM finds
// nothing to fold as it copies the body, apart from what has a constant in the source.
#include "front/llvm/inlining.h"

#include "front/llvm/builder.h"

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
  struct map seen;
  struct map sizes; // of each chosen function, with what is inlined into it
};

static unsigned mark_kind(LLVMValueRef value) {
  return LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(value)), mark, strlen(mark));
}

bool inlining_owns(LLVMValueRef alloca) {
  return LLVMHasMetadata(alloca) && LLVMGetMetadata(alloca, mark_kind(alloca));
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
    if (calls_named(at, "setjmp"))
      return false;
    reads_variable |= LLVMIsAAllocaInst(at) && variable_fits_register(at, &is_read) && is_read;
  }
  return reads_variable || variables_look_unoptimised(function);
}

// LLVM would turn a division by 0, a shift by too much or a read outside a constant into poison.
static bool would_be_folded(LLVMValueRef instruction) {
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem:
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr: {
    LLVMValueRef left = LLVMGetOperand(instruction, 0), right = LLVMGetOperand(instruction, 1);
    if (!LLVMIsAConstantInt(right) || LLVMGetIntTypeWidth(LLVMTypeOf(right)) > 64)
      return LLVMIsConstant(right) || LLVMIsNull(left) ||
             (LLVMIsAConstantInt(left) && LLVMGetInstructionOpcode(instruction) == LLVMAShr);
    bool shifts = LLVMGetInstructionOpcode(instruction) >= LLVMShl;
    long long value = LLVMConstIntGetSExtValue(right);
    return value < 1 || (shifts && value >= LLVMGetIntTypeWidth(LLVMTypeOf(right)));
  }
  case LLVMLoad: {
    LLVMValueRef pointer = LLVMGetOperand(instruction, 0);
    return LLVMIsConstant(pointer) &&
           (!LLVMIsAGlobalVariable(pointer) || LLVMIsGlobalConstant(pointer));
  }
  // A constant result would be an operand in the caller, which may be copied in its turn.
  case LLVMRet:
    return LLVMGetNumOperands(instruction) && LLVMIsConstant(LLVMGetOperand(instruction, 0));
  default: return false;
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
      would_be_folded(instruction))
    return UINT32_MAX;
  if (!LLVMIsACallInst(instruction))
    return 1;
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(instruction));
  if (callee && LLVMIsDeclaration(callee))
    return chooser->which == INLINE_HELPERS && !LLVMGetIntrinsicID(callee) ? 1 : UINT32_MAX;
  // So no chosen function is part of a recursion, where its frame would count towards an overflow.
  uint64_t size = callee ? size_if_chosen(chooser, callee) : 0;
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

// A pointer that stayed in the caller's frame would hide a leak.
static void mark_variables(LLVMValueRef function) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  LLVMContextRef context = LLVMGetModuleContext(module);
  LLVMTypeRef word = LLVMIntPtrTypeInContext(context, LLVMGetModuleDataLayout(module));
  LLVMValueRef node = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, NULL, 0));
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context);
  INSTRUCTION_EACH (at, function) {
    if (!LLVMIsAAllocaInst(at))
      continue;
    LLVMSetMetadata(at, mark_kind(at), node);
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
    mark_variables((LLVMValueRef)entry->key);
  map_free(&chooser.seen);
  map_free(&chooser.sizes);
}
