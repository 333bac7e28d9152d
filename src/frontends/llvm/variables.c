// Decides, before a function is lowered, which of its values can live where.
#include "base/text.h"
#include "driver/tables.h"
#include "frontends/llvm/libraries/standard.h"
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/passes/inlining.h"

#include <string.h>

bool calls_named(LLVMValueRef instruction, const char *part) {
  size_t length;
  return LLVMIsACallInst(instruction) &&
         strstr(LLVMGetValueName2(LLVMGetCalledValue(instruction), &length), part);
}

bool call_returns_twice(LLVMValueRef instruction) {
  return calls_named(instruction, "setjmp") ||
         (LLVMIsACallInst(instruction) &&
          name_saves_context(LLVMGetValueName2(LLVMGetCalledValue(instruction), &(size_t){0})));
}

bool name_starts_with(LLVMValueRef value, const char *prefix) {
  return text_starts_with(LLVMGetValueName2(value, &(size_t){0}), prefix);
}

static bool is_small_scalar(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMIntegerTypeKind: return LLVMGetIntTypeWidth(type) <= 128;
  case LLVMPointerTypeKind:
  case LLVMHalfTypeKind:
  case LLVMBFloatTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
  case LLVMX86_FP80TypeKind:
  case LLVMFP128TypeKind: return true;
  default: return false;
  }
}

bool variable_fits_register(LLVMValueRef alloca, bool *is_read) {
  LLVMTypeRef type = LLVMGetAllocatedType(alloca);
  LLVMValueRef count = LLVMIsAConstantInt(LLVMGetOperand(alloca, 0));
  if (!count || LLVMConstIntGetZExtValue(count) != 1 || !is_small_scalar(type))
    return false;
  for (LLVMUseRef at = LLVMGetFirstUse(alloca); at; at = LLVMGetNextUse(at)) {
    LLVMValueRef user = LLVMGetUser(at);
    if (calls_named(user, "llvm.lifetime."))
      continue;
    LLVMValueRef moved = LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) : LLVMIsALoadInst(user);
    if (!moved || moved == alloca || LLVMTypeOf(moved) != type || LLVMGetVolatile(user))
      return false;
    *is_read |= moved == user;
  }
  return true;
}

static bool has_scope(LLVMValueRef alloca) {
  for (LLVMUseRef at = LLVMGetFirstUse(alloca); at; at = LLVMGetNextUse(at))
    if (calls_named(LLVMGetUser(at), "llvm.lifetime.start"))
      return true;
  return false;
}

// Returns whether some variable is read, which no optimiser would have left in memory.
static bool find_variables(struct builder *builder) {
  bool any_read = false;
  struct map touched = {0};
  for (LLVMValueRef at = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(builder->function)); at;
       at = LLVMGetNextInstruction(at)) {
    bool is_read = false;
    if (LLVMIsAAllocaInst(at) && variable_fits_register(at, &is_read)) {
      info_of(builder, at)->is_variable = true;
      // An inlined variable is no part of the native frame, and its scope's start unsets it.
      if (inlining_owns(at))
        info_of(builder, at)->starts_set = !builder->unit->rewritten && has_scope(at);
      else
        builder->stack_bytes += (uint32_t)type_size(builder->unit, LLVMGetAllocatedType(at));
      any_read |= is_read;
    } else if (LLVMIsALoadInst(at) || LLVMIsAStoreInst(at)) {
      bool stores = LLVMIsAStoreInst(at);
      LLVMValueRef pointer = LLVMGetOperand(at, stores);
      if (LLVMIsAAllocaInst(pointer) && !(*map_slot(&touched, (uintptr_t)pointer))++)
        info_of(builder, pointer)->starts_set |= stores;
    }
  }
  map_free(&touched);
  return any_read;
}

static bool is_local(LLVMValueRef instruction) {
  for (LLVMUseRef at = LLVMGetFirstUse(instruction); at; at = LLVMGetNextUse(at)) {
    LLVMValueRef user = LLVMGetUser(at);
    if (LLVMIsAPHINode(user) ||
        LLVMGetInstructionParent(user) != LLVMGetInstructionParent(instruction))
      return false;
  }
  return !LLVMIsAPHINode(instruction);
}

struct value_info *variable_at(struct builder *builder, LLVMValueRef pointer) {
  struct value_info *info = LLVMIsAAllocaInst(pointer) ? info_of(builder, pointer) : NULL;
  return info && info->is_variable ? info : NULL;
}

// clang computes the operand of __builtin_constant_p, but a native build drops it unused.
static bool is_unevaluated(struct builder *builder, LLVMValueRef instruction) {
  if (LLVMIsAPHINode(instruction) || LLVMIsAAllocaInst(instruction) ||
      LLVMIsAInvokeInst(instruction) || LLVMIsALandingPadInst(instruction) ||
      (LLVMIsACallInst(instruction) && !calls_named(instruction, "llvm.ct")) ||
      (LLVMIsALoadInst(instruction) && LLVMGetVolatile(instruction)) ||
      LLVMIsAAtomicRMWInst(instruction) || LLVMIsAAtomicCmpXchgInst(instruction))
    return false;
  for (LLVMUseRef at = LLVMGetFirstUse(instruction); at; at = LLVMGetNextUse(at))
    if (!info_of(builder, LLVMGetUser(at))->is_unevaluated &&
        !calls_named(LLVMGetUser(at), "llvm.is.constant."))
      return false;
  return LLVMGetFirstUse(instruction);
}

// Instructions are visited last first, so a larger position is earlier in the code.
static void visit(struct builder *builder, LLVMValueRef instruction, uint32_t position) {
  struct value_info *info = info_of(builder, instruction), *variable;
  // An alloca may be needed where no instruction names it: to end its scope, or for its size.
  info->local = is_local(instruction) && !LLVMIsAAllocaInst(instruction);
  info->is_unevaluated = is_unevaluated(builder, instruction);
  builder->returns_twice |= call_returns_twice(instruction);
  builder->saves_stack |= calls_named(instruction, "llvm.stacksave");
  if (LLVMIsAStoreInst(instruction) &&
      (variable = variable_at(builder, LLVMGetOperand(instruction, 1))))
    variable->next_store = position;
  if (LLVMIsALoadInst(instruction) &&
      (variable = variable_at(builder, LLVMGetOperand(instruction, 0))))
    info->is_alias = info->local && variable->next_store <= info->last_use;
  for (int i = 0; i < LLVMGetNumOperands(instruction); i++) {
    LLVMValueRef used = LLVMIsAInstruction(LLVMGetOperand(instruction, (unsigned)i));
    struct value_info *used_info = used ? info_of(builder, used) : NULL;
    if (used_info && !used_info->last_user) {
      used_info->last_user = instruction;
      used_info->last_use = position;
    }
  }
}

static bool has_attribute(LLVMValueRef function, const char *name) {
  return LLVMGetEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, attribute_named(name));
}

// Whether a function without variables still bears the marks of an optimiser.
static bool was_analysed(LLVMValueRef function) {
  return LLVMGetUnnamedAddress(function) != LLVMNoUnnamedAddr ||
         !has_attribute(function, "noinline");
}

bool variables_look_unoptimised(LLVMValueRef function) {
  return has_attribute(function, "optnone") || !was_analysed(function);
}

void variables_analyse(struct builder *builder) {
  LLVMValueRef function = builder->function;
  builder->optimised = !find_variables(builder) && !variables_look_unoptimised(function);
  builder->is_foreign = !builder->in_runtime && (function_is_standard(function) ||
                                                 module_is_rust(LLVMGetGlobalParent(function)));
  builder->is_users_rust = builder->is_foreign && !builder->unit->rewritten &&
                           has_attribute(function, "optnone") && !function_is_standard(function);
  builder->optimised |= builder->is_foreign || (builder->unit->rewritten && !builder->in_runtime);
  // The return address and, without optimisation, the frame pointer.
  builder->stack_bytes += builder->program->pointer_bytes * (builder->optimised ? 1 : 2);
  uint32_t position = 0;
  for (LLVMBasicBlockRef block = LLVMGetLastBasicBlock(function); block;
       block = LLVMGetPreviousBasicBlock(block))
    for (LLVMValueRef at = LLVMGetLastInstruction(block); at; at = LLVMGetPreviousInstruction(at))
      visit(builder, at, ++position);
}

static bool is_driven(LLVMValueRef function) {
  for (LLVMUseRef at = LLVMGetFirstUse(function); at; at = LLVMGetNextUse(at)) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(at));
    LLVMValueRef caller = call ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)) : NULL;
    if (caller && strcmp(LLVMGetValueName2(caller, &(size_t){0}), DRIVER_PREFIX "call") == 0)
      return true;
  }
  return false;
}

static bool states_invariant(LLVMValueRef function) {
  LLVMValueRef callee = LLVMGetNamedFunction(LLVMGetGlobalParent(function), "tine_invariant");
  for (LLVMUseRef at = callee ? LLVMGetFirstUse(callee) : NULL; at; at = LLVMGetNextUse(at)) {
    LLVMValueRef call = LLVMIsACallInst(LLVMGetUser(at));
    if (call && LLVMGetBasicBlockParent(LLVMGetInstructionParent(call)) == function)
      return true;
  }
  return false;
}

void variables_name(struct builder *builder, uint32_t function) {
  if (!builder->variables.count ||
      !(states_invariant(builder->function) || is_driven(builder->function)))
    return;
  struct map firsts = {0}, lasts = {0};
  debug_find_scopes(builder->unit, builder->function, &firsts, &lasts);
  for (LLVMValueRef at = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(builder->function)); at;
       at = LLVMGetNextInstruction(at)) {
    LLVMMetadataRef node = (LLVMMetadataRef)map_get(&builder->variables, (uintptr_t)at);
    const struct value_info *info = node ? info_of(builder, at) : NULL;
    if (!info || !info->assigned || (info->local && !info->is_variable))
      continue; // a temporary does not keep the address
    struct variable variable = debug_variable(builder->unit, node, &firsts, &lasts);
    variable.function = function;
    variable.index = operand_index(info->first);
    variable.is_object = !info->is_variable;
    VECTOR_PUSH(builder->program->variables, variable);
  }
  map_free(&firsts);
  map_free(&lasts);
}
