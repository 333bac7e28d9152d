#include "frontends/llvm/debug/scopes.h"

#include "frontends/llvm/compiler/flags.h"
#include "frontends/llvm/lower/builder.h"

LLVMValueRef scope_marked_start(LLVMValueRef alloca) {
  LLVMValueRef start = NULL;
  for (LLVMUseRef at = LLVMGetFirstUse(alloca); at; at = LLVMGetNextUse(at))
    if (calls_named(LLVMGetUser(at), "llvm.lifetime.start"))
      start = start ? alloca : LLVMGetUser(at);
  return start;
}

static bool all_uses_are_in(struct unit *unit, LLVMValueRef alloca, LLVMMetadataRef scope) {
  for (LLVMUseRef at = LLVMGetFirstUse(alloca); at; at = LLVMGetNextUse(at))
    if (debug_placing(unit, LLVMGetUser(at), scope) != PLACED_INSIDE)
      return false;
  return true;
}

// A declaration that never runs, as one before a switch's first case, leaves only the alloca's
// name.
static bool is_undeclared(LLVMValueRef alloca) {
  const char *name = LLVMGetValueName2(alloca, &(size_t){0});
  return *name && !FLAG_IS(name, "*.*", "tmp*", "coerce*", "retval");
}

// The call of a variable's cleanup handler has a place outside its block, and may use any local.
static bool has_cleanup(struct unit *unit, const struct map *variables, LLVMValueRef alloca,
                        LLVMMetadataRef scope) {
  for (LLVMValueRef other = LLVMGetFirstInstruction(LLVMGetInstructionParent(alloca));
       LLVMIsAAllocaInst(other); other = LLVMGetNextInstruction(other)) {
    LLVMMetadataRef variable = (LLVMMetadataRef)map_get(variables, (uintptr_t)other);
    if (!variable || debug_variable_block(unit, variable) != scope)
      continue;
    for (LLVMUseRef at = LLVMGetFirstUse(other); at; at = LLVMGetNextUse(at))
      if (!calls_named(LLVMGetUser(at), "llvm.") &&
          debug_placing(unit, LLVMGetUser(at), scope) == PLACED_OUTSIDE)
        return true;
  }
  return false;
}

// The branch of an `if` or a `for` has the place of its keyword, outside the statement's scope.
enum placing scope_placing(struct unit *unit, LLVMValueRef at, LLVMMetadataRef scope) {
  enum placing placing = LLVMIsAPHINode(at) ? PLACED_NOWHERE : debug_placing(unit, at, scope);
  bool decides = LLVMIsATerminatorInst(at) && LLVMGetNumSuccessors(at) > 1;
  return decides && placing == PLACED_OUTSIDE ? PLACED_NOWHERE : placing;
}

enum placing scope_nearest_placing(struct unit *unit, LLVMValueRef at,
                                   LLVMValueRef (*next)(LLVMValueRef), LLVMMetadataRef scope) {
  enum placing placing = PLACED_NOWHERE;
  for (; at && !placing; at = next(at))
    placing = scope_placing(unit, at, scope);
  return placing;
}

// All of a function's computed gotos share one jump, at which nothing tells the scopes apart.
static bool has_computed_goto(struct unit *unit, LLVMValueRef alloca, LLVMMetadataRef scope) {
  LLVMBasicBlockRef jump = LLVMGetInstructionParent(alloca);
  while (jump && !LLVMIsAIndirectBrInst(LLVMGetBasicBlockTerminator(jump)))
    jump = LLVMGetNextBasicBlock(jump);
  if (!jump)
    return false;
  for (LLVMUseRef at = LLVMGetFirstUse(LLVMBasicBlockAsValue(jump)); at; at = LLVMGetNextUse(at))
    if (LLVMIsAInstruction(LLVMGetUser(at)) &&
        scope_nearest_placing(unit, LLVMGetUser(at), LLVMGetPreviousInstruction, scope) ==
            PLACED_INSIDE)
      return true;
  return false;
}

LLVMMetadataRef scope_unmarked(struct unit *unit, const struct map *variables,
                               LLVMValueRef alloca) {
  LLVMMetadataRef variable = (LLVMMetadataRef)map_get(variables, (uintptr_t)alloca);
  LLVMMetadataRef scope = variable ? debug_variable_block(unit, variable) : NULL;
  // The outermost of a literal's uses fills it in, and so is in its block.
  bool is_literal = name_starts_with(alloca, ".compoundliteral");
  for (LLVMUseRef at = LLVMGetFirstUse(alloca);
       at && !variable && (is_literal || is_undeclared(alloca)); at = LLVMGetNextUse(at)) {
    LLVMMetadataRef block = debug_instruction_block(unit, LLVMGetUser(at));
    if (!block)
      return NULL;
    if (!scope || debug_placing(unit, LLVMGetUser(at), scope) != PLACED_INSIDE)
      scope = is_literal ? block : debug_outermost_block(unit, block);
  }
  return scope && all_uses_are_in(unit, alloca, scope) &&
                 !has_cleanup(unit, variables, alloca, scope) &&
                 !has_computed_goto(unit, alloca, scope)
             ? scope
             : NULL;
}
