// AddressSanitizer gives a local the same memory in each turn of a loop, and knows only the scopes
// that clang marks. Here a local gets new memory whenever its block is entered, and the old stays
// poisoned.
#include "frontends/llvm/debug/scopes.h"
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/native/checks.h"

#include <llvm-c/DebugInfo.h>

struct local {
  LLVMValueRef alloca;
  LLVMValueRef record;   // a struct replay_scope, which starts with the local's present address
  LLVMMetadataRef block; // NULL if clang has marked its scope
};

static bool escapes(LLVMValueRef alloca) {
  bool found = false;
  for (LLVMUseRef at = LLVMGetFirstUse(alloca); at; at = LLVMGetNextUse(at)) {
    LLVMValueRef user = LLVMGetUser(at);
    found |= !LLVMIsALoadInst(user) && !calls_named(user, "llvm.lifetime.") &&
             !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != alloca);
  }
  return found;
}

static void set_alive(struct inserter *inserter, const struct local *local, LLVMValueRef before,
                      bool is_alive) {
  uint64_t size = LLVMABISizeOfType(inserter->layout, LLVMGetAllocatedType(local->alloca)) *
                  LLVMConstIntGetZExtValue(LLVMGetOperand(local->alloca, 0));
  LLVMValueRef arguments[] = {local->record, LLVMConstInt(inserter->word, size, false),
                              LLVMConstInt(inserter->word, LLVMGetAlignment(local->alloca), false)};
  inserter->instruction = before;
  inserter_move(inserter, false);
  inserter_call(inserter, is_alive ? "tine_replay_enter_scope" : "tine_replay_leave_scope",
                arguments, COUNT_OF(arguments));
}

// The library ignores a call that changes nothing, so each basic block can say where it is.
static void follow_block(struct inserter *inserter, struct unit *unit, const struct local *local,
                         LLVMBasicBlockRef block) {
  enum placing last = PLACED_NOWHERE;
  for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at)) {
    enum placing placing = debug_placing(unit, at, local->block);
    if (placing == PLACED_NOWHERE || placing == last || LLVMIsAPHINode(at))
      continue;
    set_alive(inserter, local, at, placing == PLACED_INSIDE);
    last = placing;
  }
}

// Makes each use take the present address, and each of clang's marks a call of the library.
static void redirect_uses(struct inserter *inserter, const struct local *local) {
  LLVMTypeRef pointer = LLVMTypeOf(local->alloca);
  for (LLVMUseRef use; (use = LLVMGetFirstUse(local->alloca));) {
    LLVMValueRef user = LLVMGetUser(use);
    if (calls_named(user, "llvm.lifetime.")) {
      set_alive(inserter, local, user, calls_named(user, ".start"));
      LLVMInstructionEraseFromParent(user);
      continue;
    }
    for (unsigned i = 0; i < (unsigned)LLVMGetNumOperands(user); i++) {
      if (LLVMGetOperand(user, i) != local->alloca)
        continue;
      inserter->instruction =
          LLVMIsAPHINode(user) ? LLVMGetBasicBlockTerminator(LLVMGetIncomingBlock(user, i)) : user;
      inserter_move(inserter, false);
      LLVMSetOperand(user, i, LLVMBuildLoad2(inserter->builder, pointer, local->record, ""));
    }
  }
}

// A jump past the start of its scope finds the local where it was.
static void move_local(struct inserter *inserter, struct unit *unit, struct local *local) {
  LLVMBuilderRef builder = inserter->builder;
  LLVMValueRef function = LLVMGetBasicBlockParent(LLVMGetInstructionParent(local->alloca));
  LLVMTypeRef type = LLVMArrayType2(LLVMTypeOf(local->alloca), 2);
  inserter->instruction = local->alloca;
  inserter_move(inserter, true);
  local->record = LLVMBuildAlloca(builder, type, "");
  LLVMValueRef cleared = LLVMBuildStore(builder, LLVMConstNull(type), local->record);
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block && local->block;
       block = LLVMGetNextBasicBlock(block))
    follow_block(inserter, unit, local, block);
  redirect_uses(inserter, local);
  inserter->instruction = cleared;
  inserter_move(inserter, true);
  LLVMBuildStore(builder, local->alloca, local->record);
}

void insert_scopes(struct inserter *inserter, LLVMValueRef function) {
  // This is all that reading scopes needs.
  struct unit unit = {
      .linker = &(struct linker){.context = inserter->context, .users = {&inserter->module, 1, 1}}};
  struct map variables = {0};
  debug_find_variables(function, &variables);
  VECTOR(struct local) locals = {0};
  for (LLVMValueRef at = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)); at;
       at = LLVMGetNextInstruction(at)) {
    if (!LLVMIsAAllocaInst(at) || !LLVMIsAConstantInt(LLVMGetOperand(at, 0)) || !escapes(at))
      continue;
    struct local local = {at, NULL,
                          scope_marked_start(at) ? NULL : scope_unmarked(&unit, &variables, at)};
    if (local.block || scope_marked_start(at))
      VECTOR_PUSH(locals, local);
  }
  VECTOR_EACH (local, locals)
    move_local(inserter, &unit, local);
  VECTOR_FREE(locals);
  map_free(&variables);
  map_free(&unit.outer_blocks);
}
