#include "frontends/llvm/rust/locals.h"

#include "base/vector.h"
#include "frontends/llvm/lower/builder.h"

#include <llvm-c/Core.h>
#include <llvm-c/Target.h>
#include <stdbool.h>
#include <stdint.h>

enum { MOST_BYTES = 64 };

struct local {
  LLVMTargetDataRef layout;
  uint64_t size;
  LLVMTypeRef types[MOST_BYTES]; // of the part that starts there
  uint64_t taken;                // a bit for each byte of a part
  VECTOR(struct access {
    LLVMValueRef instruction;
    uint64_t offset;
  }) accesses;
};

static bool add_access(struct local *local, LLVMValueRef user, LLVMValueRef pointer,
                       uint64_t offset) {
  LLVMValueRef moved = LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) : LLVMIsALoadInst(user);
  if (!moved || moved == pointer || LLVMGetVolatile(user) || offset >= local->size)
    return false;
  LLVMTypeRef type = LLVMTypeOf(moved);
  uint64_t size = LLVMStoreSizeOfType(local->layout, type);
  uint64_t bytes = (UINT64_MAX >> (MOST_BYTES - size) % MOST_BYTES) << offset;
  if (offset + size > local->size || (local->types[offset] != type && local->taken & bytes))
    return false;
  local->types[offset] = type;
  local->taken |= bytes;
  VECTOR_PUSH(local->accesses, (struct access){user, offset});
  return true;
}

static LLVMValueRef constant_offset(LLVMValueRef user) {
  return LLVMIsAGetElementPtrInst(user) && LLVMGetNumOperands(user) == 2 &&
                 LLVMGetGEPSourceElementType(user) ==
                     LLVMInt8TypeInContext(LLVMGetTypeContext(LLVMTypeOf(user)))
             ? LLVMIsAConstantInt(LLVMGetOperand(user, 1))
             : NULL;
}

static bool find_accesses(struct local *local, LLVMValueRef alloca) {
  for (LLVMUseRef use = LLVMGetFirstUse(alloca); use; use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use), offset = constant_offset(user);
    if (!offset && !calls_named(user, "llvm.lifetime.") && !add_access(local, user, alloca, 0))
      return false;
    for (LLVMUseRef next = offset ? LLVMGetFirstUse(user) : NULL; next; next = LLVMGetNextUse(next))
      if (!add_access(local, LLVMGetUser(next), user, LLVMConstIntGetZExtValue(offset)))
        return false;
  }
  return true;
}

static void split(const struct local *local, LLVMBuilderRef builder, LLVMValueRef alloca) {
  LLVMValueRef parts[MOST_BYTES] = {0};
  LLVMPositionBuilderBefore(builder, alloca);
  VECTOR_EACH (access, local->accesses) {
    LLVMValueRef *part = &parts[access->offset];
    *part = *part ? *part : LLVMBuildAlloca(builder, local->types[access->offset], "");
    LLVMSetOperand(access->instruction, LLVMIsAStoreInst(access->instruction) != NULL, *part);
  }
  while (LLVMGetFirstUse(alloca))
    LLVMInstructionEraseFromParent(LLVMGetUser(LLVMGetFirstUse(alloca)));
  if (parts[0] && LLVMStoreSizeOfType(local->layout, local->types[0]) == local->size)
    LLVMReplaceAllUsesWith(alloca, parts[0]); // its debug record
  LLVMInstructionEraseFromParent(alloca);
}

void rust_split_locals(LLVMValueRef function) {
  LLVMModuleRef module = LLVMGetGlobalParent(function);
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  LLVMValueRef at = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
  for (LLVMValueRef next; at && LLVMIsAAllocaInst(at); at = next) {
    next = LLVMIsAAllocaInst(LLVMGetNextInstruction(at));
    struct local local = {.layout = LLVMGetModuleDataLayout(module)};
    local.size = LLVMABISizeOfType(local.layout, LLVMGetAllocatedType(at));
    if (local.size <= MOST_BYTES && find_accesses(&local, at))
      split(&local, builder, at);
    VECTOR_FREE(local.accesses);
  }
  LLVMDisposeBuilder(builder);
}
