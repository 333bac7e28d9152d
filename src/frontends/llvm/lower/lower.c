// Lowers a function's control flow, and hands each other instruction to the file for its kind.
//
// An edge gets a stub of its own if it carries phi moves, if it starts or ends a local's life, or
// if, in the user's code, covering its two ends would not show that it ran.
#include "frontends/llvm/loading/table.h"
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/lower/source_marks.h"

struct edge_stub {
  uint32_t label;
  LLVMBasicBlockRef to;
};

struct flow {
  struct builder *builder;
  LLVMBasicBlockRef block;
  uint32_t block_start;
  struct map block_labels, stub_labels;
  VECTOR(struct edge_stub) stubs; // of the current block
};

static uint32_t label_in(struct flow *flow, struct map *labels, LLVMBasicBlockRef block) {
  uint64_t *number = map_slot(labels, (uintptr_t)block);
  if (!*number)
    *number = emit_label(&flow->builder->emitter) + 1;
  return (uint32_t)*number - 1;
}

static void place_label(struct flow *flow, label which) {
  emit_place(&flow->builder->emitter, which);
  flow->builder->produced = NULL;
}

// The label for one of several ways out of the current block.
static uint32_t edge_label(struct flow *flow, LLVMBasicBlockRef to) {
  bool is_join = LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(to)));
  // Ways out of scopes share an unreachable default, and a stub to it would lure the search for
  // ever.
  bool counts = !flow->builder->in_runtime && !LLVMIsAUnreachableInst(LLVMGetFirstInstruction(to));
  if (!LLVMIsAPHINode(LLVMGetFirstInstruction(to)) && !(counts && is_join) &&
      !scopes_change(flow->builder, to))
    return label_in(flow, &flow->block_labels, to);
  size_t known = flow->stub_labels.count;
  label stub = label_in(flow, &flow->stub_labels, to);
  if (flow->stub_labels.count > known)
    VECTOR_PUSH(flow->stubs, (struct edge_stub){stub, to});
  return stub;
}

static LLVMValueRef incoming_value(LLVMValueRef phi, LLVMBasicBlockRef from) {
  unsigned i = 0;
  while (LLVMGetIncomingBlock(phi, i) != from)
    i++;
  return LLVMGetIncomingValue(phi, i);
}

// The moves happen at once, so a phi that feeds another is saved first.
static void move_phis(struct flow *flow, LLVMBasicBlockRef to) {
  struct builder *builder = flow->builder;
  VECTOR(struct instruction) moves = {0};
  for (LLVMValueRef phi = LLVMGetFirstInstruction(to); LLVMIsAPHINode(phi);
       phi = LLVMGetNextInstruction(phi)) {
    LLVMValueRef source = incoming_value(phi, flow->block);
    const struct leaves *leaves = type_leaves(builder->unit, LLVMTypeOf(phi));
    for (uint32_t leaf = 0; leaf < leaves->count && source != phi; leaf++) {
      struct instruction move = {.op = OP_MOVE,
                                 .width = (uint16_t)leaves->at[leaf].width,
                                 .a = use(builder, source, leaf)};
      if (LLVMIsAPHINode(source) && LLVMGetInstructionParent(source) == to)
        move.a = emit_compute(&builder->emitter, move);
      move.result = use(builder, phi, leaf);
      VECTOR_PUSH(moves, move);
    }
  }
  VECTOR_EACH (move, moves)
    emit(&builder->emitter, *move);
  VECTOR_FREE(moves);
  release_scratch(builder);
}

static void jump(struct flow *flow, LLVMBasicBlockRef to, bool may_fall_through) {
  move_phis(flow, to);
  scopes_cross(flow->builder, to);
  if (!may_fall_through || to != LLVMGetNextBasicBlock(flow->block))
    emit_jump(&flow->builder->emitter, label_in(flow, &flow->block_labels, to));
}

static void branch(struct builder *builder, struct instruction compare, uint32_t yes, uint32_t no) {
  bool negated = compare.op == OP_NE || compare.op == OP_ULE || compare.op == OP_SLE;
  enum opcode op = compare.op <= OP_NE    ? OP_BRANCH_EQ
                   : compare.op <= OP_ULE ? OP_BRANCH_ULT
                                          : OP_BRANCH_SLT;
  emit(&builder->emitter, (struct instruction){.op = op,
                                               .flags = compare.flags,
                                               .width = compare.width,
                                               .a = negated ? compare.b : compare.a,
                                               .b = negated ? compare.a : compare.b,
                                               .result = negated ? no : yes,
                                               .c = negated ? yes : no});
}

static void lower_branch(struct flow *flow, LLVMValueRef terminator) {
  struct builder *builder = flow->builder;
  if (!LLVMIsConditional(terminator)) {
    // An empty block keeps its jump, which shows that it ran.
    jump(flow, LLVMGetSuccessor(terminator, 0),
         flow->block_start < emit_position(&builder->emitter));
    return;
  }
  LLVMValueRef condition = LLVMGetCondition(terminator);
  // Macros leave such branches. A jump keeps the search from aiming at the side that cannot run.
  if (LLVMIsAConstantInt(condition) || calls_named(condition, "llvm.is.constant.")) {
    bool holds = LLVMIsAConstantInt(condition) && !LLVMIsNull(condition);
    jump(flow, LLVMGetSuccessor(terminator, !holds), false);
    return;
  }
  const struct instruction *producer = producer_of(builder, condition);
  struct instruction compare = {.op = OP_NE,
                                .width = 1,
                                .a = use(builder, condition, 0),
                                .b = program_integer(builder->program, 1, 0)};
  if (producer && producer->op >= OP_EQ && producer->op <= OP_SLE) {
    builder->emitter.location = VECTOR_LAST(builder->program->code_locations);
    compare = retract(builder);
  }
  uint32_t yes = edge_label(flow, LLVMGetSuccessor(terminator, 0));
  branch(builder, compare, yes, edge_label(flow, LLVMGetSuccessor(terminator, 1)));
}

typedef VECTOR(struct switch_case) case_vector;

// It frees the cases.
static void switch_among(struct builder *builder, case_vector cases, label otherwise) {
  emit_switch(&builder->emitter, input_width(builder, 0), input(builder, 0, 0), cases.at,
              cases.count, otherwise);
  if (!debug_instruction_location(builder->unit, builder->current))
    VECTOR_LAST(builder->program->code).flags = FLAG_IMPLICIT;
  VECTOR_FREE(cases);
}

static void lower_switch(struct flow *flow, LLVMValueRef terminator) {
  struct builder *builder = flow->builder;
  case_vector cases = {0};
  unsigned width = input_width(builder, 0);
  for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++) {
    uint32_t target = edge_label(flow, LLVMGetSuccessor(terminator, i));
    if (width <= 64) {
      uint64_t value = LLVMConstIntGetZExtValue(switch_case_value(terminator, i));
      VECTOR_PUSH(cases, (struct switch_case){value, target});
      continue;
    }
    uint32_t next = emit_label(&builder->emitter);
    branch(builder,
           (struct instruction){.op = OP_EQ,
                                .width = (uint16_t)width,
                                .a = input(builder, 0, 0),
                                .b = use(builder, switch_case_value(terminator, i), 0)},
           target, next);
    place_label(flow, next);
  }
  if (width <= 64)
    switch_among(builder, cases, edge_label(flow, LLVMGetSuccessor(terminator, 0)));
  else
    jump(flow, LLVMGetSuccessor(terminator, 0), false);
}

static void lower_computed_goto(struct flow *flow, LLVMValueRef terminator) {
  struct builder *builder = flow->builder;
  case_vector cases = {0};
  label otherwise = emit_label(&builder->emitter);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    LLVMBasicBlockRef to = LLVMGetSuccessor(terminator, i);
    VECTOR_PUSH(cases, (struct switch_case){symbol_label(builder->unit, to), edge_label(flow, to)});
  }
  switch_among(builder, cases, otherwise);
  place_label(flow, otherwise);
  emit_fault(&builder->emitter, FINDING_INVALID_CALL,
             "goto to an address that is no label of this function");
}

static void lower_assembly_goto(struct flow *flow, LLVMValueRef terminator) {
  struct builder *builder = flow->builder;
  operand exit = lower_assembly(builder, LLVMGetCalledValue(terminator));
  case_vector cases = {0};
  for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++)
    VECTOR_PUSH(cases, (struct switch_case){i, edge_label(flow, LLVMGetSuccessor(terminator, i))});
  emit_switch(&builder->emitter, 32, exit, cases.at, cases.count,
              edge_label(flow, LLVMGetSuccessor(terminator, 0)));
  VECTOR_FREE(cases);
}

static void lower_invoke(struct flow *flow, LLVMValueRef invoke) {
  struct builder *builder = flow->builder;
  builder->handler = builder->handler_stack = 0;
  lower_call(builder);
  jump(flow, LLVMGetNormalDest(invoke), !builder->handler);
  if (!builder->handler)
    return;
  place_label(flow, builder->handler - 1);
  list_clauses(builder, LLVMGetUnwindDest(invoke));
  if (builder->handler_stack)
    emit(&builder->emitter,
         (struct instruction){.op = OP_STACK_RESTORE, .a = builder->handler_stack - 1});
  jump(flow, LLVMGetUnwindDest(invoke), false);
}

static void lower_instruction(struct flow *flow, LLVMValueRef instruction) {
  struct builder *builder = flow->builder;
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMPHI: break;
  case LLVMBr: lower_branch(flow, instruction); break;
  case LLVMSwitch: lower_switch(flow, instruction); break;
  case LLVMIndirectBr: lower_computed_goto(flow, instruction); break;
  case LLVMRet: lower_return(builder); break;
  case LLVMUnreachable:
    emit_fault(&builder->emitter, FINDING_UNREACHABLE,
               "reached code that is marked as unreachable");
    break;
  case LLVMCall: lower_call(builder); break;
  case LLVMInvoke: lower_invoke(flow, instruction); break;
  case LLVMLandingPad: lower_landing_pad(builder); break;
  case LLVMResume: lower_resume(builder); break;
  case LLVMCallBr: lower_assembly_goto(flow, instruction); break;
  default:
    if (!lower_arithmetic(builder) && !lower_memory(builder) && !lower_aggregate(builder))
      unit_unsupported(builder->unit, "Windows' handling of exceptions");
  }
}

// Replaces the code from `start` on, if it could not be lowered, with the end of the path.
static void give_up_if_unsupported(struct builder *builder, size_t start) {
  struct program *program = builder->program;
  if (!builder->unit->unsupported)
    return;
  emit_rewind(&builder->emitter, (uint32_t)min_u64(start, program->code.count));
  emit_unsupported(&builder->emitter, builder->unit->unsupported);
  builder->unit->unsupported = NULL;
  builder->produced = NULL;
}

static void lower_block(struct flow *flow) {
  struct builder *builder = flow->builder;
  struct program *program = builder->program;
  place_label(flow, label_in(flow, &flow->block_labels, flow->block));
  flow->block_start = emit_position(&builder->emitter);
  LLVMValueRef at = LLVMGetFirstInstruction(flow->block);
  // Code with no line of its own belongs to the line before it or, at a block's start, after it.
  for (LLVMValueRef ahead = at; ahead && LLVMGetPreviousBasicBlock(flow->block);
       ahead = LLVMGetNextInstruction(ahead))
    if (debug_instruction_location(builder->unit, ahead)) {
      builder->emitter.location = debug_instruction_location(builder->unit, ahead);
      break;
    }
  scopes_start_block(builder, flow->block);
  for (; at; at = LLVMGetNextInstruction(at)) {
    if (LLVMIsADbgInfoIntrinsic(at))
      continue;
    uint32_t location = debug_instruction_location(builder->unit, at);
    size_t start = program->code.count;
    builder->emitter.location = location ? location : builder->emitter.location;
    builder->current = at;
    scopes_follow(builder);
    if (!info_of(builder, at)->is_unevaluated)
      lower_instruction(flow, at);
    give_up_if_unsupported(builder, start);
    release_scratch(builder);
    release_operands(builder);
  }
  VECTOR_EACH (stub, flow->stubs) {
    size_t start = program->code.count;
    place_label(flow, stub->label);
    jump(flow, stub->to, false);
    give_up_if_unsupported(builder, start);
  }
  flow->stubs.count = 0;
  map_clear(&flow->stub_labels);
}

// A loop's jump back to its test becomes a copy of the test, which saves a dispatch each time
// round.
static void copy_loop_tests(struct program *program, uint32_t entry) {
  uint32_t *location = program->code_locations.at;
  for (uint32_t i = entry; i < program->code.count; i++) {
    struct instruction *jump = &program->code.at[i];
    if (jump->op != OP_JUMP || jump->c >= i)
      continue;
    const struct instruction *test = &program->code.at[jump->c];
    if (test->op >= OP_BRANCH_EQ && test->op <= OP_BRANCH_SLT &&
        program->locations.at[location[i]].line == program->locations.at[location[jump->c]].line) {
      location[i] = location[jump->c];
      *jump = *test;
    }
  }
}

void lower_shapes(struct unit *unit, struct function *function, LLVMValueRef definition) {
  LLVMTypeRef type = LLVMGlobalGetValueType(definition);
  u32_vector widths = {0};
  uint32_t floats = 0;
  for (LLVMValueRef at = LLVMGetFirstParam(definition); at; at = LLVMGetNextParam(at)) {
    const struct leaves *leaves = type_leaves(unit, LLVMTypeOf(at));
    floats |= shape_floats(unit, LLVMTypeOf(at), widths.count);
    for (uint32_t i = 0; i < leaves->count; i++)
      VECTOR_PUSH(widths, leaves->at[i].width);
  }
  if (LLVMIsFunctionVarArg(type)) {
    VECTOR_PUSH(widths, unit->pointer_width);
    floats |= SHAPE_VARIADIC;
  }
  function->parameters =
      program_call_shape(unit->program, widths.at, (uint32_t)widths.count, floats);
  function->results = type_leaves(unit, LLVMGetReturnType(type))->shape;
  VECTOR_FREE(widths);
}

// Gives the parameters the first registers, and notes a type of the function's that is unsupported.
static void lower_parameters(struct builder *builder) {
  LLVMTypeRef type = LLVMGlobalGetValueType(builder->function);
  for (LLVMValueRef at = LLVMGetFirstParam(builder->function); at; at = LLVMGetNextParam(at))
    use(builder, at, 0);
  if (LLVMIsFunctionVarArg(type))
    builder->variadic_area = emit_registers(&builder->emitter, 1);
  type_leaves(builder->unit, LLVMGetReturnType(type));
}

static void flow_free(struct flow *flow) {
  struct builder *builder = flow->builder;
  MAP_EACH (entry, builder->infos)
    free((void *)entry->value);
  map_free(&builder->infos);
  map_free(&builder->variables);
  VECTOR_EACH (local, builder->scoped)
    map_free(&local->entered);
  VECTOR_FREE(builder->scoped);
  VECTOR_FREE(builder->spare);
  VECTOR_FREE(builder->scratch);
  emitter_free(&builder->emitter);
  VECTOR_FREE(flow->stubs);
  map_free(&flow->block_labels);
  map_free(&flow->stub_labels);
}

static operand scratch_for_result(struct emitter *emitter) {
  return new_scratch((struct builder *)emitter);
}

void lower_function(struct unit *unit, uint32_t index, LLVMValueRef definition) {
  struct program *program = unit->program;
  bool in_runtime = program->functions.at[index].in_runtime;
  struct builder builder = {
      .emitter = {.program = program,
                  .location = debug_function_location(unit, definition, in_runtime),
                  .result_register = scratch_for_result},
      .unit = unit,
      .program = program,
      .function = definition,
      .in_runtime = in_runtime,
  };
  struct flow flow = {.builder = &builder};
  emit_open(&builder.emitter, index);
  variables_analyse(&builder);
  if (!in_runtime)
    debug_find_variables(definition, &builder.variables);
  lower_parameters(&builder);
  if (linker_is_plugin(unit->linker, LLVMGetGlobalParent(definition))) {
    uint32_t number = library_table_number(unit, LLVMGetGlobalParent(definition));
    emit_pass(&builder.emitter, program_integer(program, 32, number), 32);
    call_runtime(&builder, LIBRARY_CHECK, 0);
  }
  give_up_if_unsupported(&builder, builder.emitter.entry);
  for (flow.block = LLVMGetFirstBasicBlock(definition); flow.block;
       flow.block = LLVMGetNextBasicBlock(flow.block))
    lower_block(&flow);
  variables_name(&builder, index);
  emit_end(&builder.emitter);
  struct function *function = &program->functions.at[index];
  copy_loop_tests(program, function->entry);
  function->stack_bytes = builder.stack_bytes;
  function->temporaries = builder.temporaries;
  program->optimised |= builder.optimised && !in_runtime && !builder.is_foreign;
  program->lacks_marks |= checks_language(&builder) && !source_marks_are_in(definition);
  flow_free(&flow);
}
