// Says how LLVM's types travel by the calling convention. clang has already taken small structures
// apart.
#include "frontends/llvm/machine/host.h"

static LLVMAttributeRef attribute_at(LLVMValueRef holder, int position, const char *name) {
  return attribute_of(holder, (unsigned)position, name);
}

// A result has the position -1.
static void add_type(struct unit *unit, struct prototype *prototype, LLVMValueRef holder,
                     int position, LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMStructTypeKind || kind == LLVMArrayTypeKind || kind == LLVMVoidTypeKind) {
    for (uint64_t i = 0; kind != LLVMVoidTypeKind && i < type_element_count(type); i++)
      add_type(unit, prototype, holder, position, type_element(type, i));
    return;
  }
  LLVMAttributeRef by_value = position < 0 ? NULL : attribute_at(holder, position, "byval");
  LLVMAttributeRef align = by_value ? attribute_at(holder, position, "align") : NULL;
  LLVMTypeRef stored = by_value ? LLVMGetTypeAttributeValue(by_value) : type;
  struct typed_value value = {.class = by_value ? CLASS_COPY
                                       : kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind
                                           ? CLASS_INTEGER
                                       : kind == LLVMX86_FP80TypeKind ? CLASS_X87
                                                                      : CLASS_VECTOR,
                              .width = type_width(unit, type),
                              .count = type_lanes(type),
                              .size = type_size(unit, stored),
                              .alignment = align ? LLVMGetEnumAttributeValue(align)
                                                 : LLVMABIAlignmentOfType(unit->layout, stored),
                              .is_signed = attribute_at(holder, position, "signext")};
  prototype_add(prototype, value, position < 0);
}

void prototype_of(struct unit *unit, LLVMValueRef holder, struct prototype *prototype) {
  bool is_call = !LLVMIsAFunction(holder);
  LLVMTypeRef type = is_call ? LLVMGetCalledFunctionType(holder) : LLVMGlobalGetValueType(holder);
  unsigned count = is_call ? LLVMGetNumArgOperands(holder) : LLVMCountParams(holder);
  add_type(unit, prototype, holder, -1, LLVMGetReturnType(type));
  for (unsigned i = 0; i < count; i++)
    add_type(unit, prototype, holder, (int)i,
             LLVMTypeOf(is_call ? LLVMGetOperand(holder, i) : LLVMGetParam(holder, i)));
  prototype->is_variadic = !is_call && LLVMIsFunctionVarArg(type);
  prototype->never_returns = attribute_at(holder, -2, "noreturn");
}

void lower_machine_call(struct builder *builder, operand target) {
  struct emitter *emitter = &builder->emitter;
  LLVMValueRef current = builder->current;
  struct prototype prototype = {0};
  u32_vector arguments = {0};
  prototype_of(builder->unit, current, &prototype);
  for (unsigned i = 0; i < LLVMGetNumArgOperands(current); i++)
    for (uint32_t leaf = 0;
         leaf < type_leaves(builder->unit, LLVMTypeOf(LLVMGetOperand(current, i)))->count; leaf++)
      VECTOR_PUSH(arguments, use(builder, LLVMGetOperand(current, i), leaf));
  if (prototype.is_unsupported || arguments.count != prototype.arguments.list.count) {
    emit_unsupported(emitter, "a call of machine code with a very wide argument");
  } else {
    bool uses_stack = prototype.arguments.stack_bytes;
    operand mark =
        uses_stack ? emit_compute(emitter, (struct instruction){.op = OP_STACK_SAVE}) : 0;
    struct instruction call =
        machine_emit_call(builder->unit->machine, emitter, &prototype, target, arguments.at);
    emit(emitter, call);
    add_handler(builder);
    machine_emit_results(emitter, &prototype, &call, use(builder, current, 0));
    if (uses_stack)
      emit(emitter, (struct instruction){.op = OP_STACK_RESTORE, .a = mark});
  }
  prototype_free(&prototype);
  VECTOR_FREE(arguments);
}
