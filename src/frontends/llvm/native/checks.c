// Finds the instructions on the findings' lines, and has each checked. No block is split: the
// library is called with the condition, whether it holds or not.
#include "frontends/llvm/native/checks.h"

#include "frontends/llvm/lower/source_marks.h"

#include <llvm-c/DebugInfo.h>

void inserter_move(struct inserter *inserter, bool after) {
  LLVMValueRef at = inserter->instruction;
  LLVMPositionBuilderBefore(inserter->builder, after ? LLVMGetNextInstruction(at) : at);
  LLVMSetCurrentDebugLocation2(inserter->builder, LLVMInstructionGetDebugLoc(at));
}

void inserter_call(struct inserter *inserter, const char *name, LLVMValueRef *arguments,
                   unsigned count) {
  VECTOR(LLVMTypeRef) types = {0};
  for (unsigned i = 0; i < count; i++)
    VECTOR_PUSH(types, LLVMTypeOf(arguments[i]));
  LLVMTypeRef type =
      LLVMFunctionType(LLVMVoidTypeInContext(inserter->context), types.at, count, false);
  VECTOR_FREE(types);
  LLVMValueRef function = LLVMGetNamedFunction(inserter->module, name);
  function = function ? function : LLVMAddFunction(inserter->module, name, type);
  LLVMBuildCall2(inserter->builder, type, function, arguments, count, "");
}

void inserter_report_if(struct inserter *inserter, enum finding_kind kind, LLVMValueRef condition,
                        const char *message) {
  if (!inserter_wants(inserter, kind))
    return;
  LLVMValueRef arguments[] = {LLVMBuildZExt(inserter->builder, condition, inserter->word, ""),
                              LLVMBuildGlobalString(inserter->builder, message, "")};
  inserter_call(inserter, "tine_replay_report_if", arguments, COUNT_OF(arguments));
}

const char *inserter_callee(const struct inserter *inserter) {
  LLVMValueRef call = LLVMIsACallInst(inserter->instruction);
  LLVMValueRef callee = call ? LLVMIsAFunction(LLVMGetCalledValue(call)) : NULL;
  return callee ? LLVMGetValueName2(callee, &(size_t){0}) : "";
}

// Files are not told apart, since a report is matched with its finding's place later. An
// instruction without a line may be part of any, and so may a check in Rust's library.
static finding_set kinds_at(const check_site_vector *sites, LLVMValueRef instruction) {
  LLVMMetadataRef location = LLVMInstructionGetDebugLoc(instruction);
  unsigned line = location && !(LLVMIsACallInst(instruction) &&
                                source_mark_check(instruction) == CHECK_VALID_VALUE)
                      ? LLVMDILocationGetLine(location)
                      : 0;
  finding_set kinds = {0};
  VECTOR_EACH (site, *sites)
    if (!line || !site->line || site->line == line)
      finding_set_add(&kinds, site->kind);
  return kinds;
}

// Whether the function may be running when a finding uses a local whose scope has ended.
static bool may_end_scope(const check_site_vector *sites, LLVMValueRef function) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at; at = LLVMGetNextInstruction(at))
      if (LLVMInstructionGetDebugLoc(at) &&
          finding_set_has(kinds_at(sites, at), FINDING_USE_AFTER_RETURN))
        return true;
  return false;
}

static void check_block(struct inserter *inserter, LLVMBasicBlockRef block,
                        const struct native_module_options *options) {
  for (LLVMValueRef at = LLVMGetFirstInstruction(block), next; at; at = next) {
    next = LLVMGetNextInstruction(at);
    inserter->instruction = at;
    inserter->kinds = kinds_at(&options->sites, at);
    if (finding_set_is_empty(inserter->kinds))
      continue;
    inserter_move(inserter, false);
    if (options->inserted == INSERT_PROBES) {
      insert_difference_probe(inserter);
      insert_call_probe(inserter);
    } else {
      insert_arithmetic_checks(inserter);
      insert_pointer_checks(inserter);
      insert_call_checks(inserter);
    }
  }
}

void native_checks_insert(LLVMModuleRef module, const struct native_module_options *options) {
  if (options->inserted == INSERT_NOTHING)
    return;
  struct inserter inserter = {.module = module,
                              .context = LLVMGetModuleContext(module),
                              .layout = LLVMGetModuleDataLayout(module)};
  inserter.word = LLVMIntPtrTypeInContext(inserter.context, inserter.layout);
  inserter.builder = LLVMCreateBuilderInContext(inserter.context);
  // The C API shows variables only in the form of calls to llvm.dbg.declare.
  LLVMSetIsNewDbgInfoFormat(module, false);
  for (LLVMValueRef at = LLVMGetFirstFunction(module); at; at = LLVMGetNextFunction(at)) {
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(at); block;
         block = LLVMGetNextBasicBlock(block))
      check_block(&inserter, block, options);
    if (options->inserted == INSERT_PROBES && may_end_scope(&options->sites, at))
      insert_scopes(&inserter, at);
  }
  LLVMDisposeBuilder(inserter.builder);
}
