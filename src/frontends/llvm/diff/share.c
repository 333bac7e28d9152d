// Finds the functions that have not changed, so that both versions call one copy. It is then
// lowered and covered once, and a summary that the old version paid for serves the new.
//
// Two functions are the same if their instructions are, and all that they name is: a constant, what
// neither version defines, or again the same function. A variable is each version's own.
#include "frontends/llvm/diff/code.h"

#include "base/text.h"

#include <string.h>

enum { MOST_DEPTH = 200 };
enum verdict { UNKNOWN, OPEN, SAME, CHANGED };

struct sharing {
  struct version_code *versions;
  struct map twins;    // from a definition in the new version to the old one that it was tried with
  struct map verdicts; // on those
  struct map locals;   // from an instruction, a block or a parameter to the old one in its place
  VECTOR(LLVMValueRef) same;
  LLVMValueRef running; // the innermost function that is being compared
  unsigned depth;
};

static bool definitions_match(struct sharing *sharing, LLVMValueRef old, LLVMValueRef new);

static const char *name_of(LLVMValueRef global) { return LLVMGetValueName2(global, &(size_t){0}); }

// Each module has its own copy of a named structure.
static bool types_match(LLVMTypeRef old, LLVMTypeRef new) {
  if (old == new)
    return true;
  LLVMTypeKind kind = LLVMGetTypeKind(old);
  unsigned count = LLVMGetNumContainedTypes(old);
  if (kind != LLVMGetTypeKind(new) || !count || count != LLVMGetNumContainedTypes(new))
    return false;
  if (kind == LLVMArrayTypeKind)
    return LLVMGetArrayLength2(old) == LLVMGetArrayLength2(new) &&
           types_match(LLVMGetElementType(old), LLVMGetElementType(new));
  bool match = kind == LLVMStructTypeKind && LLVMIsPackedStruct(old) == LLVMIsPackedStruct(new);
  for (unsigned i = 0; match && i < count; i++)
    match = types_match(LLVMStructGetTypeAtIndex(old, i), LLVMStructGetTypeAtIndex(new, i));
  return match;
}

static bool values_match(struct sharing *sharing, LLVMValueRef old, LLVMValueRef new);

static bool operands_match(struct sharing *sharing, LLVMValueRef old, LLVMValueRef new) {
  int count = LLVMGetNumOperands(old);
  bool match = count == LLVMGetNumOperands(new);
  for (int i = 0; match && i < count; i++)
    match =
        values_match(sharing, LLVMGetOperand(old, (unsigned)i), LLVMGetOperand(new, (unsigned)i));
  return match;
}

static bool values_match(struct sharing *sharing, LLVMValueRef old, LLVMValueRef new) {
  LLVMValueKind kind = LLVMGetValueKind(old);
  if (old == new)
    return true;
  if (kind != LLVMGetValueKind(new) || !types_match(LLVMTypeOf(old), LLVMTypeOf(new)))
    return false;
  switch (kind) {
  case LLVMMetadataAsValueValueKind:
  case LLVMConstantAggregateZeroValueKind:
  case LLVMUndefValueValueKind: return true;
  case LLVMConstantArrayValueKind:
  case LLVMConstantStructValueKind: return operands_match(sharing, old, new);
  case LLVMFunctionValueKind:
  case LLVMGlobalVariableValueKind:
    return definitions_match(sharing, diff_resolve(&sharing->versions[VERSION_OLD], old),
                             diff_resolve(&sharing->versions[VERSION_NEW], new));
  default: return map_get(&sharing->locals, (uintptr_t)new) == (uintptr_t)old;
  }
}

// Those that change what the engine or a native run does with a call's or a function's values.
static bool attributes_match(LLVMValueRef old, LLVMValueRef new, unsigned count) {
  static const char *const names[] = {"byval",   "sret",  "signext",      "zeroext",
                                      "noundef", "inreg", "returns_twice"};
  LLVMAttributeRef (*get)(LLVMValueRef, LLVMAttributeIndex, unsigned) =
      LLVMIsAFunction(old) ? LLVMGetEnumAttributeAtIndex : LLVMGetCallSiteEnumAttribute;
  for (unsigned index = LLVMAttributeReturnIndex; index <= count; index++)
    for (size_t i = 0; i < COUNT_OF(names); i++) {
      LLVMAttributeRef a = get(old, index, attribute_named(names[i])),
                       b = get(new, index, attribute_named(names[i]));
      if (a != b && !(a && b && LLVMIsTypeAttribute(a) &&
                      types_match(LLVMGetTypeAttributeValue(a), LLVMGetTypeAttributeValue(b))))
        return false;
    }
  return true;
}

static bool blocks_in_match(struct sharing *sharing, LLVMValueRef old, LLVMValueRef new) {
  bool match = true;
  for (unsigned i = 0; match && i < LLVMCountIncoming(old); i++)
    match = values_match(sharing, LLVMBasicBlockAsValue(LLVMGetIncomingBlock(old, i)),
                         LLVMBasicBlockAsValue(LLVMGetIncomingBlock(new, i)));
  return match;
}

// All that an instruction has besides its operands. One that is not listed counts as changed.
static bool details_match(struct sharing *sharing, LLVMValueRef old, LLVMValueRef new) {
  switch (LLVMGetInstructionOpcode(old)) {
  case LLVMAdd:
  case LLVMSub:
  case LLVMMul:
  case LLVMShl: return LLVMGetNSW(old) == LLVMGetNSW(new) && LLVMGetNUW(old) == LLVMGetNUW(new);
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMLShr:
  case LLVMAShr: return LLVMGetExact(old) == LLVMGetExact(new);
  case LLVMICmp: return LLVMGetICmpPredicate(old) == LLVMGetICmpPredicate(new);
  case LLVMFCmp: return LLVMGetFCmpPredicate(old) == LLVMGetFCmpPredicate(new);
  case LLVMAlloca:
    return types_match(LLVMGetAllocatedType(old), LLVMGetAllocatedType(new)) &&
           LLVMGetAlignment(old) == LLVMGetAlignment(new);
  case LLVMLoad:
  case LLVMStore:
    return LLVMGetOrdering(old) == LLVMGetOrdering(new) &&
           LLVMGetVolatile(old) == LLVMGetVolatile(new);
  case LLVMGetElementPtr:
    return types_match(LLVMGetGEPSourceElementType(old), LLVMGetGEPSourceElementType(new));
  case LLVMExtractValue:
  case LLVMInsertValue:
    return LLVMGetNumIndices(old) == LLVMGetNumIndices(new) &&
           !memcmp(LLVMGetIndices(old), LLVMGetIndices(new),
                   LLVMGetNumIndices(old) * sizeof(unsigned));
  case LLVMPHI: return blocks_in_match(sharing, old, new);
  case LLVMCall:
    return LLVMGetCalledFunctionType(old) == LLVMGetCalledFunctionType(new) &&
           LLVMGetInstructionCallConv(old) == LLVMGetInstructionCallConv(new) &&
           attributes_match(old, new, LLVMGetNumArgOperands(old));
  case LLVMRet:
  case LLVMBr:
  case LLVMSwitch:
  case LLVMUnreachable:
  case LLVMSelect:
  case LLVMURem:
  case LLVMSRem:
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
  case LLVMFNeg:
  case LLVMFAdd:
  case LLVMFSub:
  case LLVMFMul:
  case LLVMFDiv: return true;
  default: return LLVMIsACastInst(old);
  }
}

// Pairs everything in two bodies by its position. False if they have different outlines.
static bool pair_locals(struct sharing *sharing, LLVMValueRef old, LLVMValueRef new) {
  for (unsigned i = 0; i < LLVMCountParams(old); i++)
    map_put(&sharing->locals, (uintptr_t)LLVMGetParam(new, i), (uintptr_t)LLVMGetParam(old, i));
  LLVMBasicBlockRef first = LLVMGetFirstBasicBlock(old), second = LLVMGetFirstBasicBlock(new);
  for (; first && second;
       first = LLVMGetNextBasicBlock(first), second = LLVMGetNextBasicBlock(second)) {
    map_put(&sharing->locals, (uintptr_t)LLVMBasicBlockAsValue(second),
            (uintptr_t)LLVMBasicBlockAsValue(first));
    LLVMValueRef a = LLVMGetFirstInstruction(first), b = LLVMGetFirstInstruction(second);
    for (; a && b && LLVMGetInstructionOpcode(a) == LLVMGetInstructionOpcode(b);
         a = LLVMGetNextInstruction(a), b = LLVMGetNextInstruction(b))
      map_put(&sharing->locals, (uintptr_t)b, (uintptr_t)a);
    if (a || b)
      return false;
  }
  return !first && !second;
}

static bool bodies_match(struct sharing *sharing, LLVMValueRef old, LLVMValueRef new) {
  module_read_body(old);
  module_read_body(new);
  bool match = LLVMGetFunctionCallConv(old) == LLVMGetFunctionCallConv(new) &&
               attributes_match(old, new, LLVMCountParams(old)) && pair_locals(sharing, old, new);
  LLVMValueRef caller = sharing->running;
  sharing->running = new;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(new); match && block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); match && at;
         at = LLVMGetNextInstruction(at)) {
      LLVMValueRef twin = (LLVMValueRef)map_get(&sharing->locals, (uintptr_t)at);
      match = types_match(LLVMTypeOf(twin), LLVMTypeOf(at)) && operands_match(sharing, twin, at) &&
              details_match(sharing, twin, at);
    }
  sharing->running = caller;
  return match;
}

static bool is_replaceable(LLVMValueRef global) {
  LLVMLinkage linkage = LLVMGetLinkage(global);
  return linkage != LLVMExternalLinkage && linkage != LLVMInternalLinkage &&
         linkage != LLVMPrivateLinkage;
}

static bool is_foreign(LLVMValueRef global) {
  return LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMAvailableExternallyLinkage ||
         text_starts_with(name_of(global), DRIVER_PREFIX);
}

// A function may call itself. Any longer cycle counts as changed.
static bool definitions_match(struct sharing *sharing, LLVMValueRef old, LLVMValueRef new) {
  if (is_foreign(old) || is_foreign(new))
    return is_foreign(old) && is_foreign(new) && !strcmp(name_of(old), name_of(new));
  enum verdict verdict = (enum verdict)map_get(&sharing->verdicts, (uintptr_t)new);
  if (verdict != UNKNOWN)
    return map_get(&sharing->twins, (uintptr_t)new) == (uintptr_t)old &&
           (verdict == SAME || (verdict == OPEN && new == sharing->running));
  if (sharing->depth == MOST_DEPTH || is_replaceable(old) || is_replaceable(new) ||
      !types_match(LLVMGlobalGetValueType(old), LLVMGlobalGetValueType(new)))
    return false;
  map_put(&sharing->twins, (uintptr_t)new, (uintptr_t)old);
  map_put(&sharing->verdicts, (uintptr_t)new, OPEN);
  sharing->depth++;
  bool match;
  if (LLVMIsAFunction(new)) {
    match = bodies_match(sharing, old, new);
  } else {
    LLVMValueRef running = sharing->running;
    sharing->running = NULL;
    match = LLVMIsGlobalConstant(old) && LLVMIsGlobalConstant(new) &&
            values_match(sharing, LLVMGetInitializer(old), LLVMGetInitializer(new));
    sharing->running = running;
  }
  sharing->depth--;
  map_put(&sharing->verdicts, (uintptr_t)new, match ? SAME : CHANGED);
  if (match && LLVMGetUnnamedAddress(new) != LLVMGlobalUnnamedAddr) // a literal may be copied
    VECTOR_PUSH(sharing->same, new);
  return match;
}

// The old version's function of the same name, if it has just one; or NULL.
static LLVMValueRef namesake(const struct version_code *old, LLVMValueRef function) {
  const char *name = name_of(function), *suffix = strstr(name, DIFF_NEW_SUFFIX);
  char *wanted =
      suffix ? xformat("%.*s" DIFF_OLD_SUFFIX, (int)(suffix - name), name) : xstrdup(name);
  LLVMValueRef only = NULL;
  size_t count = 0;
  VECTOR_EACH (module, old->modules) {
    LLVMValueRef found = LLVMGetNamedFunction(*module, wanted);
    if (found && !LLVMIsDeclaration(found)) {
      only = found;
      count++;
    }
  }
  free(wanted);
  return count == 1 ? only : NULL;
}

// Tries each function that the new version's own can reach by calls.
static void try_callees(struct sharing *sharing) {
  struct version_code *new = &sharing->versions[VERSION_NEW];
  VECTOR(LLVMValueRef) work = {0};
  struct map seen = {0};
  VECTOR_PUSH(work, new->function);
  while (work.count) {
    LLVMValueRef function = VECTOR_POP(work);
    LLVMValueRef twin = namesake(&sharing->versions[VERSION_OLD], function);
    if (twin && definitions_match(sharing, twin, function))
      continue;
    module_read_body(function);
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
      for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
        LLVMValueRef callee = LLVMIsACallInst(at) ? LLVMIsAFunction(LLVMGetCalledValue(at)) : NULL;
        if (callee && !(*map_slot(&seen, (uintptr_t)callee))++ &&
            !is_foreign(callee = diff_resolve(new, callee)))
          VECTOR_PUSH(work, callee);
      }
  }
  VECTOR_FREE(work);
  map_free(&seen);
}

// Every reference changes, so that the new version still sees one address for it.
static void replace(struct sharing *sharing, LLVMValueRef new, unsigned *exports) {
  LLVMValueRef old = (LLVMValueRef)map_get(&sharing->twins, (uintptr_t)new);
  bool is_external = LLVMGetLinkage(new) == LLVMExternalLinkage;
  VECTOR_EACH (module, sharing->versions[VERSION_NEW].modules) {
    LLVMValueRef own = NULL;
    if (*module == LLVMGetGlobalParent(new))
      own = new;
    else if (is_external)
      own = diff_find_global(*module, name_of(new));
    if (own)
      LLVMReplaceAllUsesWith(own, diff_import(*module, old, exports));
  }
}

// Two that are alike must stay two, and an alias cannot name another module's definition.
static bool can_replace_all(const struct sharing *sharing) {
  struct map taken = {0};
  bool can = true;
  VECTOR_EACH (new, sharing->same)
    can &= !(*map_slot(&taken, map_get(&sharing->twins, (uintptr_t)*new)))++;
  VECTOR_EACH (module, sharing->versions[VERSION_NEW].modules)
    can &= !LLVMGetFirstGlobalAlias(*module);
  map_free(&taken);
  return can;
}

void diff_share_functions(struct version_code versions[VERSION_COUNT], unsigned *exports) {
  struct sharing sharing = {.versions = versions};
  try_callees(&sharing);
  if (can_replace_all(&sharing))
    VECTOR_EACH (new, sharing.same)
      replace(&sharing, *new, exports);
  map_free(&sharing.twins);
  map_free(&sharing.verdicts);
  map_free(&sharing.locals);
  VECTOR_FREE(sharing.same);
}
