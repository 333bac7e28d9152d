// LLVM 19's C API shows variables only as calls of llvm.dbg.declare and the like, and LLVM 22's
// mostly as records.
#include "frontends/llvm/debug/variables.h"

#include "frontends/llvm/versions.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

static LLVMValueRef described_alloca(LLVMValueRef call) {
  size_t length;
  const char *name = LLVMGetValueName2(LLVMGetCalledValue(call), &length);
  unsigned position = strcmp(name, "llvm.dbg.assign") == 0 ? 4 : 0;
  if (!position && strcmp(name, "llvm.dbg.declare") != 0)
    return NULL;
  LLVMValueRef wrapped = LLVMIsAValueAsMetadata(LLVMGetOperand(call, position));
  return wrapped ? LLVMIsAAllocaInst(LLVMGetOperand(wrapped, 0)) : NULL;
}

static void add_mentions(LLVMValueRef instruction, debug_variable_vector *found) {
  if (LLVMIsADbgVariableIntrinsic(instruction))
    VECTOR_PUSH(*found, (struct debug_variable){LLVMValueAsMetadata(LLVMGetOperand(instruction, 1)),
                                                described_alloca(instruction)});
#if LLVM_VERSION_MAJOR >= 22
  for (LLVMDbgRecordRef record = LLVMGetFirstDbgRecord(instruction); record;
       record = LLVMGetNextDbgRecord(record)) {
    LLVMDbgRecordKind kind = LLVMDbgRecordGetKind(record);
    LLVMValueRef place =
        kind == LLVMDbgRecordDeclare ? LLVMDbgVariableRecordGetValue(record, 0) : NULL;
    if (kind != LLVMDbgRecordLabel)
      VECTOR_PUSH(*found, (struct debug_variable){LLVMDbgVariableRecordGetVariable(record),
                                                  LLVMIsAAllocaInst(place)});
  }
#endif
}

debug_variable_vector debug_variables(LLVMValueRef function) {
  debug_variable_vector found = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      add_mentions(at, &found);
  return found;
}

#if LLVM_VERSION_MAJOR >= 22
// A record slides on to the next instruction when its own is moved, so all end up at the last.
debug_records debug_records_take(LLVMValueRef instruction) {
  debug_records records = {0};
  for (LLVMDbgRecordRef at = LLVMGetFirstDbgRecord(instruction); at; at = LLVMGetNextDbgRecord(at))
    if (LLVMIsATerminatorInst(instruction) && LLVMDbgRecordGetKind(at) == LLVMDbgRecordDeclare)
      VECTOR_PUSH(records, (struct debug_record){LLVMDbgVariableRecordGetValue(at, 0),
                                                 LLVMDbgVariableRecordGetVariable(at),
                                                 LLVMDbgVariableRecordGetExpression(at),
                                                 LLVMDbgRecordGetDebugLoc(at)});
  return records;
}

void debug_records_put(debug_records *records, LLVMValueRef instruction) {
  if (!records->count)
    return;
  LLVMDIBuilderRef builder = LLVMCreateDIBuilder(
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInstructionParent(instruction))));
  VECTOR_EACH (record, *records)
    LLVMDIBuilderInsertDeclareRecordBefore(builder, record->place, record->variable,
                                           record->expression, record->location, instruction);
  LLVMDisposeDIBuilder(builder);
  VECTOR_FREE(*records);
}
#else
debug_records debug_records_take(LLVMValueRef instruction) {
  (void)instruction;
  return (debug_records){0};
}

void debug_records_put(debug_records *records, LLVMValueRef instruction) {
  (void)instruction;
  VECTOR_FREE(*records);
}
#endif
