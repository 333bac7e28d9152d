// Calls, which are inlined or go to another unit; returns; and builtins.
#include "exec/builtins/builtin.h"
#include "exec/jit/translate/translator.h"

#include <string.h>

// In instructions that have run.
enum { SMALL_CALLEE = 24, LOOP_CALLEE = 100, LOCAL_CALLEE = 400, LARGE_UNIT = 6000 };

static bool is_worth_inlining(struct translator *translator, const struct function *callee) {
  const struct instruction *at = instruction_at_hand(translator);
  const struct activation *activation = translator->activation;
  uint32_t most = block_of(translator->graph, translator->graph->block)->weight >= 1 ? LOOP_CALLEE
                                                                                     : SMALL_CALLEE;
  for (uint32_t i = 0; i < at->width; i++)
    if (node_of(translator->graph, argument_of(translator, i).tag)->op == NODE_ORIGIN)
      most = LOCAL_CALLEE;
  if (translator->unit->size > LARGE_UNIT)
    most = translator->unit->size > 4 * LARGE_UNIT ? 0 : SMALL_CALLEE;
  if (activation->depth >= DEEPEST_INLINING)
    return false;
  for (const struct activation *each = activation; each; each = each->caller)
    if (each->function == callee)
      return false;
  return callee->end - callee->entry < 16 * LOCAL_CALLEE &&
         is_compilable(translator->exec, callee->entry) &&
         outline_of(translator, callee)->size <= most;
}

static void inline_call(struct translator *translator, const struct function *callee,
                        ref stack_bytes) {
  const struct instruction *at = instruction_at_hand(translator);
  struct activation *caller = translator->activation;
  uint32_t call = translator->at, loop = present_loop(translator);
  struct activation activation = {.caller = caller,
                                  .function = callee,
                                  .outline = outline_of(translator, callee),
                                  .key = digest_add(caller->key, call),
                                  .inlining = (uint32_t)translator->unit->inlinings.count,
                                  .depth = caller->depth + 1,
                                  .first_local = (uint32_t)translator->context->locals.count,
                                  .caller_state = frame_state_in_call(translator, true),
                                  .called = translator->context,
                                  .outer_loop = loop};
  VECTOR_PUSH(translator->unit->inlinings, (struct inlining){caller->inlining, call, callee});
  count_instruction(translator);
  struct context *context =
      context_new(translator, translator->context, (uint32_t)activation.outline->registers.count);
  for (uint32_t i = 0; i < at->width; i++)
    context->registers[i] = argument_of(translator, i);
  context->stack_bytes = stack_bytes;
  context->objects = translator->graph->zero;
  context->at_home = 0;
  activation.first_block = activation.outline->blocks.numbers[0];
  translator->activation = &activation;
  switch_to(translator, context);
  translate_blocks(translator);
  context_free((struct context *)activation.called);
  translator->activation = caller;
  translator->at = call + 1;
  if (activation.returns.count)
    merge_ways(translator, &activation.returns, loop);
  translator->at = call;
}

// `code` is where the callee's code is found.
static void call_unit(struct translator *translator, ref code, ref stack_bytes) {
  const struct instruction *at = instruction_at_hand(translator);
  const struct program *program = translator->exec->program;
  write_machine(translator, MACHINE_FIELD(stack_bytes), stack_bytes);
  count_instruction(translator);
  spend_budget(translator, 0);
  save_cursor(translator);
  emit_node(translator,
            (struct node){.op = NODE_CALL,
                          .service = SERVICE_CALL,
                          .in = {code},
                          .frame_state = frame_state_in_call(translator, false)},
            false);
  forget_loads(translator);
  uint32_t count = flow_result_count(program, at);
  for (uint32_t i = 0; i < count; i++)
    *register_at(translator, at->result + operand_register(i)) =
        take_argument(translator, i, program_widths(program, at->extra)[i], TAG_POISON - 1);
  translator->context->frame_state = 0;
  translator->at++;
  check_budget(translator);
  translator->at--;
}

// NULL if it may be any function.
static const struct function *expected_callee(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  const struct program *program = translator->exec->program;
  if (!(at->flags & FLAG_INDIRECT))
    return &program->functions.at[at->a];
  struct pair address = operand_of(translator, at->a);
  uint32_t known = waypoint_at(translator, translator->at)->operand;
  require_concrete(translator, address.tag);
  if (!known || known == MANY_OPERANDS)
    return NULL;
  const struct function *callee = &program->functions.at[known - 1];
  give_up_if(translator,
             negated(translator, with(translator, TERM_EQ, address.bits,
                                      function_address(function_key(program, callee)))));
  return callee;
}

static void pass_arguments(struct translator *translator) {
  for (uint32_t i = 0; i < instruction_at_hand(translator)->width; i++)
    pass_argument(translator, i, argument_of(translator, i));
}

// The service gets the callee's address after the arguments, and fills in its row.
static void call_any(struct translator *translator, uint32_t reused) {
  const struct instruction *at = instruction_at_hand(translator);
  const struct jit *jit = translator->exec->jit;
  ref address = operand_of(translator, at->a).bits,
      offset = with(translator, TERM_SUB, address, FUNCTION_BASE);
  give_up_if(translator,
             is_not_zero(translator, with(translator, TERM_AND, address, FUNCTION_STRIDE - 1)));
  give_up_if(translator, negated(translator, with(translator, TERM_ULT, offset,
                                                  (uint64_t)jit->key_count * FUNCTION_STRIDE)));
  ref row = with(translator, TERM_ADD,
                 with(translator, TERM_MUL, offset, sizeof *jit->callees / FUNCTION_STRIDE),
                 (uintptr_t)jit->callees);
  pass_arguments(translator);
  pass_argument(translator, at->width, plain(translator, address));
  emit_node(translator,
            (struct node){.op = NODE_PASS,
                          .service = SERVICE_LINK,
                          .from = 64,
                          .in = {row},
                          .value = shapes_word(at->c, at->extra)},
            true);
  ref more =
      graph_add(translator->graph, (struct node){.op = NODE_READ,
                                                 .in = {row},
                                                 .value = offsetof(struct callee, stack_bytes),
                                                 .most = UINT32_MAX});
  ref stack_bytes = apply(translator, TERM_ADD, translator->context->stack_bytes, more);
  require_room(translator, stack_bytes, number(translator, STACK_LIMIT), SERVICE_LEAVE);
  call_unit(translator, with(translator, TERM_ADD, row, offsetof(struct callee, code)),
            with(translator, TERM_SUB, stack_bytes, reused));
}

void translate_call(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  struct exec *exec = translator->exec;
  const struct function *callee = expected_callee(translator);
  if (at->flags & FLAG_JUMPS || at->width >= MACHINE_ARGUMENTS ||
      flow_result_count(exec->program, at) > FAST_RESULTS || (callee && !call_fits(at, callee))) {
    leave_here(translator, callee && !callee->entry ? SERVICE_GIVE_UP : SERVICE_LEAVE);
    return;
  }
  uint32_t reused = at->flags & FLAG_TAIL ? translator->activation->function->stack_bytes : 0;
  if (!callee) {
    call_any(translator, reused);
    return;
  }
  ref stack_bytes =
      with(translator, TERM_ADD, translator->context->stack_bytes, callee->stack_bytes);
  require_room(translator, stack_bytes, number(translator, STACK_LIMIT), SERVICE_LEAVE);
  stack_bytes = with(translator, TERM_SUB, stack_bytes, reused);
  if (is_worth_inlining(translator, callee)) {
    inline_call(translator, callee, stack_bytes);
    return;
  }
  ref code = number(translator, (uintptr_t)&entry_of(exec, callee, callee->entry, false)->code);
  pass_arguments(translator);
  emit_node(translator,
            (struct node){.op = NODE_LINK, .service = SERVICE_LINK, .from = 64, .in = {code}},
            true);
  call_unit(translator, code, stack_bytes);
}

// The way goes on in the caller, after its call.
static void return_inlined(struct translator *translator, const struct pair *results,
                           uint32_t count) {
  struct activation *activation = translator->activation;
  const struct context *called = activation->called;
  const struct instruction *call =
      &translator->exec->program->code
           .at[translator->unit->inlinings.at[activation->inlining].call];
  struct context *context = context_new(translator, translator->context, called->count);
  memcpy(context->registers, called->registers, called->count * sizeof *called->registers);
  context->stack_bytes = called->stack_bytes;
  context->objects = called->objects;
  context->first_at_home = called->first_at_home;
  context->at_home = called->at_home;
  for (uint32_t i = 0; i < count; i++)
    context->registers[activation->caller->outline->numbers[operand_index(call->result) + i]] =
        results[i];
  VECTOR_PUSH(activation->returns, context);
}

void translate_return(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  struct pair results[FAST_RESULTS];
  if (at->c != translator->activation->function->results) {
    leave_here(translator, SERVICE_LEAVE);
    return;
  }
  for (uint32_t i = 0; i < at->width; i++) {
    results[i] = argument_of(translator, i);
    require_concrete(translator, results[i].tag);
  }
  end_frame(translator);
  count_instruction(translator);
  if (translator->activation->caller) {
    return_inlined(translator, results, at->width);
  } else {
    for (uint32_t i = 0; i < at->width; i++)
      pass_argument(translator, i, results[i]);
    spend_budget(translator, 0);
    save_cursor(translator);
    graph_end(translator->graph, (struct node){.op = NODE_RETURN}, NULL, 0);
  }
  drop_context(translator);
}

static bool translate_known_builtin(struct translator *translator, const struct builtin *builtin) {
  struct pair result = plain(translator, translator->graph->zero);
  if (builtin->run_concretely == concrete_copy || builtin->run_concretely == concrete_copy_apart)
    return translate_copy(translator);
  if (builtin->run_concretely == concrete_fill)
    return translate_fill(translator);
  if (builtin->run_concretely == concrete_check)
    give_up_if(translator, is_not_zero(translator, argument_of(translator, 1).bits));
  else if (builtin->run_concretely == concrete_split)
    result = argument_of(translator, 0);
  else if (builtin->run_concretely != concrete_is_symbolic)
    return false;
  if (instruction_at_hand(translator)->extra)
    set_result(translator, result);
  return true;
}

void translate_builtin(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  const struct builtin *builtin = builtin_of(translator->exec, at);
  for (uint32_t i = 0; i < at->width; i++)
    require_concrete(translator, argument_of(translator, i).tag);
  if (translate_known_builtin(translator, builtin))
    return;
  pass_arguments(translator);
  call_service(translator, SERVICE_BUILTIN, true);
  if (!(builtin->traits & BUILTIN_PURE) || builtin->traits & BUILTIN_MOVES)
    forget_loads(translator);
  if (at->extra)
    set_result(translator, take_argument(translator, CONCRETE_ARGUMENTS,
                                         *program_widths(translator->exec->program, at->extra),
                                         ORIGIN_IS_LIMITED - 1));
}
