// Lowers a function's control flow, and hands each other instruction to the file for its kind.
//
// Jumps hold label numbers until the function is complete. An edge gets a stub of its own if it
// carries phi moves or if, in the user's code, covering its two ends would not show that it ran.
#include "base/outcomes.h"
#include "frontends/llvm/lower/builder.h"
#include "frontends/llvm/lower/source_marks.h"

#include <assert.h>

struct stub {
  uint32_t label;
  LLVMBasicBlockRef to;
};

struct flow {
  struct builder *builder;
  LLVMBasicBlockRef block;
  u32_vector labels; // where each one is
  struct map block_labels, stub_labels;
  VECTOR(struct stub) stubs; // of the current block
};

static uint32_t label_in(struct flow *flow, struct map *labels, LLVMBasicBlockRef block) {
  uint64_t *label = map_slot(labels, (uintptr_t)block);
  if (!*label) {
    VECTOR_PUSH(flow->labels, 0);
    *label = flow->labels.count;
  }
  return (uint32_t)*label - 1;
}

static void place_label(struct flow *flow, uint32_t label) {
  flow->labels.at[label] = (uint32_t)flow->builder->program->code.count;
  flow->builder->produced = NULL;
}

// The label for one of several ways out of the current block.
static uint32_t edge_label(struct flow *flow, LLVMBasicBlockRef to) {
  bool is_join = LLVMGetNextUse(LLVMGetFirstUse(LLVMBasicBlockAsValue(to)));
  // Ways out of scopes share an unreachable default, and a stub to it would lure the search for
  // ever.
  bool counts = !flow->builder->in_runtime && !LLVMIsAUnreachableInst(LLVMGetFirstInstruction(to));
  if (!LLVMIsAPHINode(LLVMGetFirstInstruction(to)) && !(counts && is_join))
    return label_in(flow, &flow->block_labels, to);
  size_t known = flow->stub_labels.count;
  uint32_t label = label_in(flow, &flow->stub_labels, to);
  if (flow->stub_labels.count > known)
    VECTOR_PUSH(flow->stubs, (struct stub){label, to});
  return label;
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
        move.a = compute(builder, move);
      move.result = use(builder, phi, leaf);
      VECTOR_PUSH(moves, move);
    }
  }
  VECTOR_EACH (move, moves)
    emit(builder, *move);
  VECTOR_FREE(moves);
  release_scratch(builder);
}

static void jump(struct flow *flow, LLVMBasicBlockRef to, bool may_fall_through) {
  move_phis(flow, to);
  if (!may_fall_through || to != LLVMGetNextBasicBlock(flow->block))
    emit(flow->builder,
         (struct instruction){.op = OP_JUMP, .c = label_in(flow, &flow->block_labels, to)});
}

static void branch(struct builder *builder, struct instruction compare, uint32_t yes, uint32_t no) {
  bool negated = compare.op == OP_NE || compare.op == OP_ULE || compare.op == OP_SLE;
  enum opcode op = compare.op <= OP_NE    ? OP_BRANCH_EQ
                   : compare.op <= OP_ULE ? OP_BRANCH_ULT
                                          : OP_BRANCH_SLT;
  emit(builder, (struct instruction){.op = op,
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
    uint32_t start = flow->labels.at[label_in(flow, &flow->block_labels, flow->block)];
    jump(flow, LLVMGetSuccessor(terminator, 0), start < builder->program->code.count);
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
                                .b = constant_integer(builder->unit, 1, 0)};
  if (producer && producer->op >= OP_EQ && producer->op <= OP_SLE) {
    builder->location = VECTOR_LAST(builder->program->code_locations);
    compare = retract(builder);
  }
  uint32_t yes = edge_label(flow, LLVMGetSuccessor(terminator, 0));
  branch(builder, compare, yes, edge_label(flow, LLVMGetSuccessor(terminator, 1)));
}

static uint32_t new_label(struct flow *flow) {
  VECTOR_PUSH(flow->labels, 0);
  return (uint32_t)flow->labels.count - 1;
}

static int compare_cases(const void *left, const void *right) {
  uint64_t a = ((const struct switch_case *)left)->value;
  uint64_t b = ((const struct switch_case *)right)->value;
  return (a > b) - (a < b);
}

// The cases are the program's from `first` on.
static void emit_switch(struct builder *builder, uint32_t first, uint32_t otherwise) {
  struct program *program = builder->program;
  uint32_t count = (uint32_t)program->cases.count - first;
  if (count)
    qsort(program->cases.at + first, count, sizeof *program->cases.at, compare_cases);
  bool is_written = debug_instruction_location(builder->unit, builder->current);
  emit(builder, (struct instruction){.op = OP_SWITCH,
                                     .flags = is_written ? 0 : FLAG_IMPLICIT,
                                     .width = (uint16_t)input_width(builder, 0),
                                     .a = input(builder, 0, 0),
                                     .b = first,
                                     .result = count,
                                     .c = otherwise});
}

static void lower_switch(struct flow *flow, LLVMValueRef terminator) {
  struct builder *builder = flow->builder;
  uint32_t first = (uint32_t)builder->program->cases.count;
  unsigned width = input_width(builder, 0);
  for (unsigned i = 1; i < LLVMGetNumSuccessors(terminator); i++) {
    uint32_t target = edge_label(flow, LLVMGetSuccessor(terminator, i));
    if (width <= 64) {
      uint64_t value = LLVMConstIntGetZExtValue(switch_case_value(terminator, i));
      VECTOR_PUSH(builder->program->cases, (struct switch_case){value, target});
      continue;
    }
    uint32_t next = new_label(flow);
    branch(builder,
           (struct instruction){.op = OP_EQ,
                                .width = (uint16_t)width,
                                .a = input(builder, 0, 0),
                                .b = use(builder, switch_case_value(terminator, i), 0)},
           target, next);
    place_label(flow, next);
  }
  if (width <= 64)
    emit_switch(builder, first, edge_label(flow, LLVMGetSuccessor(terminator, 0)));
  else
    jump(flow, LLVMGetSuccessor(terminator, 0), false);
}

static void fault(struct builder *builder, enum finding_kind kind, const char *message) {
  emit(builder,
       (struct instruction){.op = OP_FAULT, .a = kind, .b = add_message(builder, message)});
}

static void lower_computed_goto(struct flow *flow, LLVMValueRef terminator) {
  struct builder *builder = flow->builder;
  uint32_t first = (uint32_t)builder->program->cases.count, otherwise = new_label(flow);
  for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++) {
    LLVMBasicBlockRef to = LLVMGetSuccessor(terminator, i);
    VECTOR_PUSH(builder->program->cases,
                (struct switch_case){symbol_label(builder->unit, to), edge_label(flow, to)});
  }
  emit_switch(builder, first, otherwise);
  place_label(flow, otherwise);
  fault(builder, FINDING_INVALID_CALL, "goto to an address that is no label of this function");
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
    fault(builder, FINDING_UNREACHABLE, "reached code that is marked as unreachable");
    break;
  case LLVMCall: lower_call(builder); break;
  case LLVMInvoke: // C has these only for clean-ups under -fexceptions, and nothing throws
    lower_call(builder);
    jump(flow, LLVMGetNormalDest(instruction), false);
    break;
  case LLVMCallBr: unit_unsupported(builder->unit, "asm goto"); break;
  default:
    if (!lower_arithmetic(builder) && !lower_memory(builder) && !lower_aggregate(builder))
      unit_unsupported(builder->unit, "exception handling");
  }
}

// Replaces the code from `start` on, if it could not be lowered, with the end of the path.
static void give_up_if_unsupported(struct builder *builder, size_t start) {
  struct program *program = builder->program;
  if (!builder->unit->unsupported)
    return;
  program->code.count = program->code_locations.count = min_u64(start, program->code.count);
  emit(builder, (struct instruction){.op = OP_UNSUPPORTED,
                                     .b = add_message(builder, builder->unit->unsupported)});
  builder->unit->unsupported = NULL;
  builder->arguments.count = builder->argument_widths.count = builder->argument_floats = 0;
}

static void lower_block(struct flow *flow) {
  struct builder *builder = flow->builder;
  struct program *program = builder->program;
  place_label(flow, label_in(flow, &flow->block_labels, flow->block));
  LLVMValueRef at = LLVMGetFirstInstruction(flow->block);
  // Code with no line of its own belongs to the line before it or, at a block's start, after it.
  for (LLVMValueRef ahead = at; ahead && LLVMGetPreviousBasicBlock(flow->block);
       ahead = LLVMGetNextInstruction(ahead))
    if (debug_instruction_location(builder->unit, ahead)) {
      builder->location = debug_instruction_location(builder->unit, ahead);
      break;
    }
  scopes_start_block(builder, flow->block);
  for (; at; at = LLVMGetNextInstruction(at)) {
    if (LLVMIsADbgInfoIntrinsic(at))
      continue;
    uint32_t location = debug_instruction_location(builder->unit, at);
    size_t start = program->code.count;
    builder->location = location ? location : builder->location;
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

static void resolve_labels(const struct flow *flow, struct program *program, uint32_t entry) {
  assert(flow->labels.at);
  for (struct instruction *at = program->code.at + entry; at <= &VECTOR_LAST(program->code); at++) {
    if (at->op < OP_JUMP || at->op > OP_SWITCH)
      continue;
    at->c = flow->labels.at[at->c];
    if (at->op == OP_SWITCH)
      for (uint32_t i = at->b; i < at->b + at->result; i++)
        program->cases.at[i].target = flow->labels.at[program->cases.at[i].target];
    else if (at->op != OP_JUMP)
      at->result = flow->labels.at[at->result];
  }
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

// Gives the parameters the first registers, and returns their shape.
static uint32_t lower_parameters(struct builder *builder) {
  u32_vector widths = {0};
  uint32_t floats = 0;
  for (LLVMValueRef at = LLVMGetFirstParam(builder->function); at; at = LLVMGetNextParam(at)) {
    const struct leaves *leaves = type_leaves(builder->unit, LLVMTypeOf(at));
    use(builder, at, 0);
    floats |= float_bits(builder->unit, LLVMTypeOf(at), widths.count);
    for (uint32_t i = 0; i < leaves->count; i++)
      VECTOR_PUSH(widths, leaves->at[i].width);
  }
  if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(builder->function))) {
    builder->variadic_area = new_registers(builder, 1);
    VECTOR_PUSH(widths, builder->unit->pointer_width);
    floats |= SHAPE_VARIADIC;
  }
  uint32_t shape = program_call_shape(builder->program, widths.at, (uint32_t)widths.count, floats);
  VECTOR_FREE(widths);
  return shape;
}

static void flow_free(struct flow *flow) {
  struct builder *builder = flow->builder;
  MAP_EACH (entry, builder->infos)
    free((void *)entry->value);
  map_free(&builder->infos);
  map_free(&builder->variables);
  VECTOR_FREE(builder->scoped);
  VECTOR_FREE(builder->spare);
  VECTOR_FREE(builder->scratch);
  VECTOR_FREE(builder->arguments);
  VECTOR_FREE(builder->argument_widths);
  VECTOR_FREE(flow->labels);
  VECTOR_FREE(flow->stubs);
  map_free(&flow->block_labels);
  map_free(&flow->stub_labels);
}

void lower_function(struct unit *unit, uint32_t index, LLVMValueRef definition) {
  struct program *program = unit->program;
  struct function function = program->functions.at[index];
  struct builder builder = {
      .unit = unit,
      .program = program,
      .function = definition,
      .in_runtime = function.in_runtime,
      .location = debug_function_location(unit, definition, function.in_runtime),
  };
  struct flow flow = {.builder = &builder};
  variables_analyse(&builder);
  if (!function.in_runtime)
    debug_find_variables(definition, &builder.variables);
  function.entry = (uint32_t)program->code.count;
  function.parameters = lower_parameters(&builder);
  function.results =
      type_leaves(unit, LLVMGetReturnType(LLVMGlobalGetValueType(definition)))->shape;
  give_up_if_unsupported(&builder, function.entry);
  for (flow.block = LLVMGetFirstBasicBlock(definition); flow.block;
       flow.block = LLVMGetNextBasicBlock(flow.block))
    lower_block(&flow);
  variables_name(&builder, index);
  resolve_labels(&flow, program, function.entry);
  copy_loop_tests(program, function.entry);
  function.end = (uint32_t)program->code.count;
  function.registers = builder.registers;
  function.stack_bytes = builder.stack_bytes;
  function.temporaries = builder.temporaries;
  function.is_address_taken = program->functions.at[index].is_address_taken;
  program->functions.at[index] = function;
  program->optimised |= builder.optimised && !function.in_runtime;
  program->lacks_marks |= checks_language(&builder) && !source_marks_are_in(definition);
  flow_free(&flow);
}
