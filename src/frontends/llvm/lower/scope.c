// Gives each local that is in memory a new object whenever its block is entered, and ends it when
// the block is left, so that a pointer from an earlier turn dangles.
#include "frontends/llvm/debug/scopes.h"
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/passes/inlining.h"

// An optimiser may move a load out of its variable's scope.
static bool heeds_scopes(const struct builder *builder) {
  return !builder->in_runtime && (!builder->optimised || builder->is_users_rust);
}

// longjmp may come back into a block that calls setjmp, so its locals last to the function's end.
static bool may_be_jumped_into(const struct builder *builder, LLVMMetadataRef scope) {
  if (!builder->returns_twice || !scope)
    return builder->returns_twice;
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(builder->function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      if (call_returns_twice(at) && debug_placing(builder->unit, at, scope) != PLACED_OUTSIDE)
        return true;
  return false;
}

// A mark in the stack must be an object that outlives it, so only deferred ones may then end early.
static bool marks_stack(const struct builder *builder) {
  return builder->saves_stack || builder->returns_twice;
}

static bool is_in_entry_block(LLVMValueRef instruction) {
  return !LLVMGetPreviousBasicBlock(LLVMGetInstructionParent(instruction));
}

static bool has_constant_size(LLVMValueRef alloca) {
  return is_in_entry_block(alloca) && LLVMIsAConstantInt(LLVMGetOperand(alloca, 0));
}

// A local is alive at a block's start if some way there has it alive, and the block does not start
// outside its scope. The other ways there make the object.
static void find_entered(const struct builder *builder, struct scoped_local *local) {
  VECTOR(LLVMBasicBlockRef) left = {0}; // with the local alive
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(builder->function); block;
       block = LLVMGetNextBasicBlock(block))
    if (scope_nearest_placing(builder->unit, LLVMGetLastInstruction(block),
                              LLVMGetPreviousInstruction, local->scope) == PLACED_INSIDE)
      VECTOR_PUSH(left, block);
  while (left.count) {
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(VECTOR_POP(left));
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
      LLVMBasicBlockRef to = LLVMGetSuccessor(terminator, i);
      enum placing placing = scope_nearest_placing(builder->unit, LLVMGetFirstInstruction(to),
                                                   LLVMGetNextInstruction, local->scope);
      if (placing != PLACED_OUTSIDE && !(*map_slot(&local->entered, (uintptr_t)to))++ && !placing)
        VECTOR_PUSH(left, to);
    }
  }
  VECTOR_FREE(left);
}

bool scope_defers(struct builder *builder, LLVMValueRef alloca) {
  if (!heeds_scopes(builder) || !has_constant_size(alloca))
    return false;
  LLVMValueRef start = scope_marked_start(alloca);
  LLVMMetadataRef variable = (LLVMMetadataRef)map_get(&builder->variables, (uintptr_t)alloca);
  if (start)
    return start != alloca &&
           (!is_in_entry_block(start) || inlining_owns(alloca) || marks_stack(builder)) &&
           !may_be_jumped_into(builder,
                               variable ? debug_variable_block(builder->unit, variable) : NULL);
  LLVMMetadataRef scope = builder->unit->keeps_klee_checks || builder->is_users_rust
                              ? NULL
                              : scope_unmarked(builder->unit, &builder->variables, alloca);
  if (!scope || may_be_jumped_into(builder, scope))
    return false;
  VECTOR_PUSH(builder->scoped, (struct scoped_local){.alloca = alloca, .scope = scope});
  find_entered(builder, &VECTOR_LAST(builder->scoped));
  return true;
}

// Whether the function returns before it can touch memory again.
static bool is_about_to_return(struct builder *builder) {
  LLVMValueRef at = builder->current;
  while (calls_named(at, "llvm.lifetime.end") ||
         (LLVMIsALoadInst(at) && variable_at(builder, LLVMGetOperand(at, 0))))
    at = LLVMGetNextInstruction(at);
  return LLVMIsAReturnInst(at);
}

static void end_scope(struct builder *builder, LLVMValueRef alloca) {
  if (!is_about_to_return(builder))
    emit(&builder->emitter, (struct instruction){.op = OP_SCOPE_END, .a = use(builder, alloca, 0)});
}

static LLVMValueRef marked_alloca(const struct builder *builder) {
  return heeds_scopes(builder) ? LLVMIsAAllocaInst(lifetime_subject(builder->current)) : NULL;
}

// Whether the rest of the current block stores to the variable before it loads from it.
static bool is_stored_first(const struct builder *builder, LLVMValueRef alloca) {
  for (LLVMValueRef at = builder->current; at; at = LLVMGetNextInstruction(at)) {
    bool stores = LLVMIsAStoreInst(at);
    if ((stores || LLVMIsALoadInst(at)) && LLVMGetOperand(at, stores) == alloca)
      return stores;
  }
  return false;
}

// Each time round a loop, a variable that is declared in it starts unset again.
void lower_scope_start(struct builder *builder) {
  LLVMValueRef alloca = marked_alloca(builder);
  if (!alloca)
    return;
  if (info_of(builder, alloca)->is_deferred)
    make_deferred(builder, alloca);
  else if (!builder->returns_twice && variable_at(builder, alloca) &&
           !is_stored_first(builder, alloca) &&
           (!is_in_entry_block(builder->current) || inlining_owns(alloca)))
    unset_variable(builder, alloca);
}

void lower_scope_end(struct builder *builder) {
  LLVMValueRef alloca = marked_alloca(builder);
  if (alloca && !variable_at(builder, alloca) && scope_marked_start(alloca) != alloca &&
      (!marks_stack(builder) || info_of(builder, alloca)->is_deferred))
    end_scope(builder, alloca);
}

void scopes_start_block(struct builder *builder, LLVMBasicBlockRef block) {
  VECTOR_EACH (local, builder->scoped)
    local->is_alive = map_find(&local->entered, (uintptr_t)block);
}

void scopes_follow(struct builder *builder) {
  VECTOR_EACH (local, builder->scoped) {
    enum placing placing = scope_placing(builder->unit, builder->current, local->scope);
    if (placing == PLACED_OUTSIDE && local->is_alive)
      end_scope(builder, local->alloca);
    if (placing == PLACED_INSIDE && !local->is_alive)
      make_deferred(builder, local->alloca);
    local->is_alive = placing ? placing == PLACED_INSIDE : local->is_alive;
  }
}

static bool changes(const struct scoped_local *local, LLVMBasicBlockRef to) {
  return local->is_alive == !map_find(&local->entered, (uintptr_t)to);
}

bool scopes_change(const struct builder *builder, LLVMBasicBlockRef to) {
  VECTOR_EACH (local, builder->scoped)
    if (changes(local, to))
      return true;
  return false;
}

void scopes_cross(struct builder *builder, LLVMBasicBlockRef to) {
  VECTOR_EACH (local, builder->scoped)
    if (changes(local, to))
      (local->is_alive ? end_scope : make_deferred)(builder, local->alloca);
}
