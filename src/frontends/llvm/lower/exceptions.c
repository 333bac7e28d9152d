// Lowers landing pads. runtime/compiler/unwind.c chooses among them, and tells each why it runs.
#include "compiler/unwind.h"
#include "frontends/llvm/lower/builder.h"

static LLVMValueRef pad_of(LLVMBasicBlockRef block) {
  LLVMValueRef at = LLVMGetFirstInstruction(block);
  while (LLVMIsAPHINode(at))
    at = LLVMGetNextInstruction(at);
  return LLVMIsALandingPadInst(at);
}

static void pass_word(struct builder *builder, unsigned word) {
  unsigned width = builder->unit->pointer_width;
  emit_pass(&builder->emitter, program_integer(builder->program, width, word), width);
}

static void pass_type(struct builder *builder, LLVMValueRef type) {
  emit_pass(&builder->emitter,
            program_constant(builder->program, constant_leaf(builder->unit, type, 0)),
            builder->unit->pointer_width);
}

// As the pad of a noexcept function does.
static bool terminates(LLVMValueRef pad) {
  while (pad && !LLVMIsACallInst(pad))
    pad = LLVMGetNextInstruction(pad);
  return pad && calls_named(pad, "__clang_call_terminate");
}

void list_clauses(struct builder *builder, LLVMBasicBlockRef block) {
  LLVMValueRef pad = pad_of(block);
  if (!pad || !LLVMGetNumClauses(pad))
    return;
  for (unsigned i = 0; i < LLVMGetNumClauses(pad); i++) {
    LLVMValueRef clause = LLVMGetClause(pad, i);
    if (LLVMGetTypeKind(LLVMTypeOf(clause)) != LLVMArrayTypeKind) {
      if (LLVMIsNull(clause) && terminates(pad))
        pass_word(builder, CLAUSE_TERMINATE);
      else
        pass_type(builder, clause);
      continue;
    }
    pass_word(builder, CLAUSE_FILTER);
    for (unsigned item = 0; item < type_element_count(LLVMTypeOf(clause)); item++)
      pass_type(builder, LLVMGetAggregateElement(clause, item));
    pass_word(builder, CLAUSE_FILTER_END);
  }
  call_builtin(builder, "clauses");
}

void lower_landing_pad(struct builder *builder) {
  LLVMValueRef pad = builder->current;
  unsigned flags =
      (LLVMIsCleanup(pad) ? PAD_CLEANS_UP : 0) | (LLVMGetNumClauses(pad) ? PAD_HAS_CLAUSES : 0);
  emit_pass(&builder->emitter, program_integer(builder->program, 32, flags), 32);
  finish(builder, 0, call_runtime(builder, UNWIND_LAND, builder->unit->pointer_width));
  finish(builder, 1, call_runtime(builder, UNWIND_SELECTOR, 32));
}

void lower_resume(struct builder *builder) {
  emit_pass(&builder->emitter, input(builder, 0, 0), builder->unit->pointer_width);
  call_runtime(builder, UNWIND_RESUME, 0);
  emit_fault(&builder->emitter, FINDING_UNREACHABLE, "the unwinder has returned");
}
