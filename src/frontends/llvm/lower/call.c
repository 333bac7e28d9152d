// Lowers calls and returns.
//
// The caller copies byval arguments. A variadic callee gets one more parameter; see arguments.c.
#include "frontends/llvm/firmware/assembly.h"
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/lower/source_marks.h"
#include "frontends/llvm/machine/host.h"

#include <string.h>

uint32_t shape_floats(struct unit *unit, LLVMTypeRef type, size_t position) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMIntegerTypeKind || kind == LLVMPointerTypeKind || position >= 31)
    return 0;
  return (uint32_t)(width_mask(min_u64(type_leaves(unit, type)->count, 31)) << position) &
         ~SHAPE_VARIADIC;
}

void pass_value(struct builder *builder, LLVMValueRef value) {
  builder->emitter.floats |=
      shape_floats(builder->unit, LLVMTypeOf(value), builder->emitter.arguments.count);
  const struct leaves *leaves = type_leaves(builder->unit, LLVMTypeOf(value));
  for (uint32_t i = 0; i < leaves->count; i++)
    emit_pass(&builder->emitter, use(builder, value, i), leaves->at[i].width);
}

// Completes a call, builtin or return with what has been passed.
static struct instruction with_arguments(struct builder *builder, struct instruction instruction,
                                         uint32_t results) {
  if (results > UINT16_MAX || builder->emitter.arguments.count > UINT16_MAX)
    unit_unsupported(builder->unit, "a call with too many values");
  return emit_with_arguments(&builder->emitter, instruction, results);
}

void add_handler(struct builder *builder) {
  if (!LLVMIsAInvokeInst(builder->current))
    return;
  if (!builder->handler)
    builder->handler = emit_label(&builder->emitter) + 1;
  emit_unwind(&builder->emitter, builder->handler - 1);
}

static void finish_call(struct builder *builder, struct instruction call) {
  const struct leaves *results = type_leaves(builder->unit, LLVMTypeOf(builder->current));
  call = with_arguments(builder, call, results->shape);
  call.result = use(builder, builder->current, 0);
  emit(&builder->emitter, call);
  if (call.op == OP_CALL)
    add_handler(builder);
  note_produced(builder);
}

// Bare operands do not say which are floats, so that is taken from the callee.
static struct instruction runtime_call(struct builder *builder, const char *name) {
  const struct program *program = builder->program;
  uint32_t callee = symbol_runtime_function(builder->unit, name);
  builder->emitter.floats |=
      program->shapes.at[program->functions.at[callee].parameters].floats & ~SHAPE_VARIADIC;
  return (struct instruction){.op = OP_CALL, .a = callee};
}

operand call_runtime(struct builder *builder, const char *name, unsigned width) {
  uint32_t results = program_shape(builder->program, &width, width != 0);
  return emit_compute(&builder->emitter,
                      with_arguments(builder, runtime_call(builder, name), results));
}

void finish_with_runtime(struct builder *builder, const char *name) {
  finish_call(builder, runtime_call(builder, name));
}

void call_builtin(struct builder *builder, const char *builtin) {
  emit_builtin(&builder->emitter, builtin, 0, NULL, 0);
}

void mark_unpredictable(struct builder *builder) {
  emit_pass(&builder->emitter,
            program_constant(builder->program, builder->unit->undefined_result_text),
            builder->unit->pointer_width);
  call_builtin(builder, "unpredictable");
}

void copy_bytes(struct builder *builder, operand to, operand from, uint64_t size) {
  unsigned width = builder->unit->pointer_width;
  emit_pass(&builder->emitter, to, width);
  emit_pass(&builder->emitter, from, width);
  emit_pass(&builder->emitter, program_integer(builder->program, width, size), width);
  call_builtin(builder, "copy");
}

void lower_return(struct builder *builder) {
  check_nonnull_result(builder);
  if (LLVMGetNumOperands(builder->current))
    pass_value(builder, LLVMGetOperand(builder->current, 0));
  emit(&builder->emitter, with_arguments(builder, (struct instruction){.op = OP_RETURN}, 0));
}

static bool is_tail_position(const struct builder *builder) {
  LLVMValueRef next = LLVMGetNextInstruction(builder->current);
  while (next && LLVMIsADbgInfoIntrinsic(next))
    next = LLVMGetNextInstruction(next);
  if (next && LLVMIsABranchInst(next) && !LLVMIsConditional(next))
    next = LLVMGetBasicBlockTerminator(LLVMGetSuccessor(next, 0));
  return LLVMIsACallInst(builder->current) && LLVMIsTailCall(builder->current) &&
         LLVMIsAReturnInst(next);
}

// The runtime is built for x86, whose long double and small structs other processors do not have.
static void check_same_convention(struct builder *builder, LLVMValueRef definition) {
  struct unit *unit = builder->unit;
  if (unit->processor == PROCESSOR_X86 || builder->in_runtime || !definition ||
      linker_is_users(unit->linker, definition))
    return;
  LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(definition));
  bool differs = LLVMGetTypeKind(result) == LLVMX86_FP80TypeKind ||
                 !attribute_of(definition, 0, "sret") != !attribute_of(builder->current, 0, "sret");
  for (LLVMValueRef at = LLVMGetFirstParam(definition); at; at = LLVMGetNextParam(at))
    differs |= LLVMGetTypeKind(LLVMTypeOf(at)) == LLVMX86_FP80TypeKind;
  if (differs)
    unit_unsupported(unit, "%s on this processor", linker_name(unit->linker, definition));
}

static void lower_ordinary_call(struct builder *builder, LLVMValueRef callee) {
  struct unit *unit = builder->unit;
  LLVMValueRef definition = symbol_callee(unit, callee);
  // A call through an old-style declaration says nothing true about which arguments are variadic.
  LLVMTypeRef type =
      definition ? LLVMGlobalGetValueType(definition) : LLVMGetCalledFunctionType(builder->current);
  bool variadic = LLVMIsFunctionVarArg(type), has_list = takes_x86_list(builder, definition);
  bool uses_stack = variadic || has_list;
  unsigned count = LLVMGetNumArgOperands(builder->current);
  unsigned fixed = variadic ? (unsigned)min_u64(LLVMCountParamTypes(type), count) : count;
  for (unsigned i = 0; i < fixed; i++)
    uses_stack |= footprint_of(builder, builder->current, i).by_value;

  check_same_convention(builder, definition);
  check_nonnull_arguments(builder, definition);
  operand mark =
      uses_stack ? emit_compute(&builder->emitter, (struct instruction){.op = OP_STACK_SAVE}) : 0;
  builder->handler_stack = uses_stack ? mark + 1 : 0;
  operand area = variadic ? build_variadic_area(builder, fixed) : 0;
  operand *copies = xcalloc(fixed, sizeof *copies);
  for (unsigned i = 0; i < fixed; i++) {
    struct footprint footprint = footprint_of(builder, builder->current, i);
    if (footprint.by_value) {
      copies[i] = argument_object(builder, footprint.size, footprint.alignment);
      copy_bytes(builder, copies[i], input(builder, i, 0), footprint.size);
    } else if (has_list && i == fixed - 1) {
      copies[i] = make_x86_list(builder, input(builder, i, 0));
    }
  }
  for (unsigned i = 0; i < fixed; i++)
    if (footprint_of(builder, builder->current, i).by_value || (has_list && i == fixed - 1))
      emit_pass(&builder->emitter, copies[i], unit->pointer_width);
    else
      pass_value(builder, LLVMGetOperand(builder->current, i));
  free(copies);
  if (variadic) {
    emit_pass(&builder->emitter, area, unit->pointer_width);
    builder->emitter.floats |= SHAPE_VARIADIC;
  }

  uint8_t flags = (definition ? 0 : FLAG_INDIRECT) | (is_tail_position(builder) ? FLAG_TAIL : 0);
  if (LLVMIsACallInst(builder->current) && !uses_stack &&
      LLVMGetTailCallKind(builder->current) == LLVMTailCallKindMustTail)
    flags |= FLAG_JUMPS;
  // The runtime's own calls by name are of main and the like, which may take fewer arguments.
  if (!unit->keeps_klee_checks && (!builder->in_runtime || !definition))
    flags |= FLAG_CHECKED;
  finish_call(builder, (struct instruction){.op = OP_CALL,
                                            .flags = flags,
                                            .a = definition ? symbol_function(unit, definition)
                                                            : use(builder, callee, 0)});
  if (uses_stack)
    emit(&builder->emitter, (struct instruction){.op = OP_STACK_RESTORE, .a = mark});
}

// A pointer may lead to either kind of code.
static void lower_mixed_call(struct builder *builder, LLVMValueRef callee) {
  struct emitter *emitter = &builder->emitter;
  operand target = use(builder, callee, 0);
  if (operand_is_constant(target)) {
    if (builder->program->constants.at[operand_index(target)].tag)
      lower_machine_call(builder, target);
    else
      lower_ordinary_call(builder, callee);
    return;
  }
  label to_bitcode = emit_label(emitter), to_machine = emit_label(emitter),
        end = emit_label(emitter);
  machine_emit_test(builder->unit->machine, emitter, target, to_bitcode, to_machine);
  emit_place(emitter, to_machine);
  uint32_t first = emit_position(emitter);
  lower_machine_call(builder, target);
  emit_jump(emitter, end);
  for (uint32_t i = first; i < emit_position(emitter); i++)
    if (builder->program->code.at[i].op != OP_CALL)
      builder->program->code_locations.at[i] = 0;
  emit_place(emitter, to_bitcode);
  lower_ordinary_call(builder, callee);
  emit_place(emitter, end);
  builder->produced = NULL;
}

bool is_setjmp(const char *name) {
  static const char *const setjmps[] = {"setjmp", "_setjmp", "sigsetjmp", "__sigsetjmp"};
  for (size_t i = 0; i < COUNT_OF(setjmps); i++)
    if (strcmp(name, setjmps[i]) == 0)
      return true;
  return false;
}

// The builtin that a call of the declared function means, or NULL. The runtime calls one as
// __tine_NAME, which nothing defines.
static const char *builtin_meant(struct builder *builder, LLVMValueRef callee, const char *name) {
  static const char prefix[] = "__tine_";
  if (is_setjmp(name))
    return "setjmp";
  return builder->in_runtime && strncmp(name, prefix, sizeof prefix - 1) == 0 &&
                 !linker_resolve(builder->unit->linker, callee)
             ? name + sizeof prefix - 1
             : NULL;
}

// The signal mask is the guest kernel's, so that saves it or, after a jump, restores it.
static void keep_signal_mask(struct builder *builder) {
  if (LLVMGetNumArgOperands(builder->current) != 2 ||
      LLVMCountParams(LLVMGetCalledValue(builder->current)) == 1 ||
      !type_leaves(builder->unit, LLVMTypeOf(builder->current))->count)
    return;
  pass_value(builder, LLVMGetOperand(builder->current, 0));
  pass_value(builder, LLVMGetOperand(builder->current, 1));
  pass_value(builder, builder->current);
  call_runtime(builder, "__kernel_after_sigsetjmp", 0);
}

void lower_call(struct builder *builder) {
  LLVMValueRef callee = LLVMGetCalledValue(builder->current);
  bool declared = LLVMIsAFunction(callee) && LLVMIsDeclaration(callee);
  const char *name = declared ? linker_name(builder->unit->linker, callee) : "";
  const char *builtin = builtin_meant(builder, callee, name);
  uint32_t first = emit_position(&builder->emitter);
  if (LLVMIsAInlineAsm(callee)) {
    if (!lower_firmware_assembly(builder, callee))
      lower_assembly(builder, callee);
  } else if (strncmp(name, "llvm.", 5) == 0) {
    if (!lower_firmware_intrinsic(builder, name + 5))
      lower_intrinsic(builder, name + 5);
  } else if (builtin) {
    for (unsigned i = 0; i < LLVMGetNumArgOperands(builder->current); i++)
      pass_value(builder, LLVMGetOperand(builder->current, i));
    finish_call(builder,
                (struct instruction){.op = OP_BUILTIN,
                                     .a = program_builtin(builder->unit->program, builtin)});
    if (strcmp(builtin, "setjmp") == 0)
      keep_signal_mask(builder);
  } else if (source_mark_handler(name) != CHECK_COUNT) {
    check_is_zero(builder, source_mark_handler(name), 1, program_integer(builder->program, 1, 1));
  } else if (builder->unit->machine && !symbol_callee(builder->unit, callee)) {
    lower_mixed_call(builder, callee);
  } else {
    lower_ordinary_call(builder, callee);
  }
  if (LLVMIsAInlineAsm(callee) || strncmp(name, "llvm.x86.", strlen("llvm.x86.")) == 0) {
    VECTOR_PUSH(builder->program->unsanitized, first);
    VECTOR_PUSH(builder->program->unsanitized, emit_position(&builder->emitter));
  }
}
