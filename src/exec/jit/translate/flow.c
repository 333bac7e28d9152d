// Goes through a function's blocks, and translates its jumps.
#include "exec/branch.h"
#include "exec/jit/translate/translator.h"

#include <assert.h>

// The graph's loop for the innermost of the bytecode's that has been opened, from that one out.
static uint32_t loop_from(const struct activation *activation, uint32_t head) {
  for (; head != NO_BLOCK; head = activation->outline->blocks.list.at[head].outer)
    if (activation->stops[head].head)
      return activation->stops[head].loop;
  return activation->outer_loop;
}

uint32_t present_loop(const struct translator *translator) {
  const struct activation *activation = translator->activation;
  return loop_from(activation, activation->outline->blocks.list.at[activation->block].loop);
}

static uint32_t block_at(const struct activation *activation, uint32_t instruction) {
  return activation->outline->blocks.numbers[instruction - activation->function->entry];
}

// Code that was entered at a loop leaves all outside that loop to other entries.
static bool stays(const struct translator *translator, uint32_t target, enum service *why) {
  const struct activation *activation = translator->activation;
  uint32_t block = block_at(activation, target);
  *why = is_compilable(translator->exec, target) ? SERVICE_LEAVE : SERVICE_GIVE_UP;
  return *why == SERVICE_LEAVE && block <= activation->last_block &&
         (block > activation->block || activation->stops[block].head);
}

static void go_to(struct translator *translator, uint32_t target) {
  struct activation *activation = translator->activation;
  uint32_t block = block_at(activation, target), from = translator->at;
  enum service why;
  translator->at = target;
  if (!stays(translator, target, &why)) {
    graph_place(translator->graph, translator->graph->block, present_loop(translator));
    leave_here(translator, why);
  } else if (block <= activation->block) {
    close_loop(translator, block);
  } else {
    VECTOR_PUSH(activation->stops[block].arrivals, translator->context);
    translator->context = NULL;
  }
  translator->at = from;
}

// That side of the branch or the switch at hand; 0 if it is not counted.
static uint32_t edge_at_hand(const struct translator *translator, uint32_t side) {
  const uint32_t *firsts = translator->exec->edges.firsts;
  return firsts && firsts[translator->at] ? firsts[translator->at] + side : 0;
}

// Code that is left from here on must not run the instruction again.
static void count_edge(struct translator *translator, uint32_t side) {
  if (!edge_at_hand(translator, side))
    return;
  graph_add(translator->graph,
            (struct node){.op = NODE_COUNT, .value = edge_at_hand(translator, side)});
  translator->context->frame_state = 0;
}

static void take_side(struct translator *translator, uint32_t side) {
  count_edge(translator, side);
  go_to(translator, edge_target(translator->exec->program, instruction_at_hand(translator), side));
}

static void take_only_side(struct translator *translator, uint32_t side) {
  count_instruction(translator);
  take_side(translator, side);
}

// Starts one of several ways out of the context's block.
static uint32_t start_way(struct translator *translator, const struct context *context,
                          size_t ways) {
  struct graph *graph = translator->graph;
  struct context *way = context_copy(translator, context);
  way->block =
      graph_new_block(graph, context->block, block_of(graph, context->block)->weight / (float)ways);
  switch_to(translator, way);
  return way->block;
}

static void end_choice(struct translator *translator, struct context *context, struct node end,
                       const struct successor *successors, size_t count) {
  switch_to(translator, context);
  graph_end(translator->graph, end, successors, count);
  drop_context(translator);
}

static void translate_branch(struct translator *translator, ref condition) {
  const struct instruction *at = instruction_at_hand(translator);
  struct graph *graph = translator->graph;
  uint32_t targets[] = {at->result, at->c};
  enum service why;
  if (!is_number(graph, condition) && !stays(translator, targets[0], &why))
    leave_if(translator, condition, why);
  else if (!is_number(graph, condition) && !stays(translator, targets[1], &why))
    leave_if(translator, negated(translator, condition), why);
  condition = graph_known(graph, condition);
  if (is_number(graph, condition)) {
    take_only_side(translator, condition == graph->zero);
    return;
  }
  struct node end = {.op = NODE_BRANCH};
  graph_set_comparison(graph, &end, condition);
  count_instruction(translator);
  struct context *context = translator->context;
  struct successor successors[2];
  for (unsigned side = 0; side < 2; side++) {
    successors[side] = (struct successor){.block = start_way(translator, context, 2)};
    graph_learn(graph, condition, !side);
    take_side(translator, side);
  }
  end_choice(translator, context, end, successors, 2);
}

// A block that counts one case of the switch, on the way to the block that its target has.
static uint32_t count_case(struct translator *translator, const struct context *context,
                           uint32_t side, uint32_t way) {
  struct graph *graph = translator->graph;
  uint32_t block = graph->block =
      graph_new_block(graph, context->block, block_of(graph, way)->weight);
  graph_place(graph, block, present_loop(translator));
  graph_add(graph, (struct node){.op = NODE_COUNT, .value = edge_at_hand(translator, side)});
  graph_jump(graph, block, way);
  return block;
}

static void translate_switch(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  const struct program *program = translator->exec->program;
  struct pair subject = operand_of(translator, at->a);
  require_concrete(translator, subject.tag);
  if (is_number(translator->graph, subject.bits)) {
    take_only_side(translator,
                   switch_case_of(program, at, node_of(translator->graph, subject.bits)->value));
    return;
  }
  frame_state(translator); // for all the targets that have not run
  count_instruction(translator);
  struct context *context = translator->context;
  struct map numbers = {0}; // of the ways, by target, or by UINT32_MAX for those
  VECTOR(struct way {
    struct context *context;
    uint32_t target;
  }) ways = {0};
  VECTOR(struct successor) successors = {0};
  for (uint32_t i = 0; i <= at->result; i++) {
    uint32_t side = i ? i - 1 : at->result, target = edge_target(program, at, side);
    bool is_taken = is_compilable(translator->exec, target) || !context->frame_state;
    uint64_t *number = map_slot(&numbers, is_taken ? target : UINT32_MAX);
    if (!*number) {
      start_way(translator, context, min_u64(at->result + 1, 8));
      VECTOR_PUSH(ways, (struct way){translator->context, target});
      *number = ways.count;
    }
    assert(ways.count);
    struct context *way = ways.at[*number - 1].context;
    uint32_t block = way->block;
    if (is_taken && edge_at_hand(translator, side)) {
      block = count_case(translator, context, side, block);
      way->frame_state = 0;
    }
    VECTOR_PUSH(successors,
                (struct successor){i ? program->cases.at[at->b + side].value : 0, block});
  }
  VECTOR_EACH (way, ways) {
    switch_to(translator, way->context);
    go_to(translator, way->target);
  }
  end_choice(translator, context, (struct node){.op = NODE_SWITCH, .in = {subject.bits}},
             successors.at, successors.count);
  VECTOR_FREE(successors);
  VECTOR_FREE(ways);
  map_free(&numbers);
}

// Code for an instruction that coverage or a feature may want to see asks each time.
static void ask_if_wanted(struct translator *translator) {
  const struct waypoint *waypoint = waypoint_at(translator, translator->at);
  if (waypoint->demand == waypoint->handler && !waypoint->is_restless) {
    VECTOR_PUSH(translator->compiled, translator->at);
    return;
  }
  emit_node(translator,
            (struct node){.op = NODE_PASS,
                          .service = SERVICE_PASS,
                          .from = 8,
                          .in = {number(translator, (uintptr_t)&waypoint->demand)},
                          .value = waypoint->handler},
            true);
  translator->context->frame_state = 0;
  translator->context->has_passed = translator->has_effect = true;
}

static void translate_instruction(struct translator *translator) {
  const struct instruction *at = instruction_at_hand(translator);
  enum handler handler = handler_general(translator->exec, at);
  if (handler == HANDLER_slow || !is_compilable(translator->exec, translator->at)) {
    bool may_change = handler != HANDLER_slow || at->flags & FLAG_WATCHED;
    leave_here(translator, may_change ? SERVICE_GIVE_UP : SERVICE_LEAVE);
    return;
  }
  translator->unit->size++;
  if (translator->context->distance >= BUDGET_MARGIN / 2)
    check_budget(translator);
  ask_if_wanted(translator);
  switch (at->op) {
  case OP_JUMP:
    count_instruction(translator);
    go_to(translator, at->c);
    return;
  case OP_BRANCH_EQ ... OP_BRANCH_SLT:
    translate_branch(translator, translate_condition(translator, handler));
    return;
  case OP_SWITCH: translate_switch(translator); return;
  case OP_CALL: translate_call(translator); return;
  case OP_RETURN: translate_return(translator); return;
  case OP_BUILTIN: translate_builtin(translator); break;
  case OP_LOAD: translate_load(translator); break;
  case OP_STORE: translate_store(translator); break;
  case OP_UNWIND: break;
  default:
    if (!translate_stack(translator, handler) && !translate_arithmetic(translator, handler))
      leave_here(translator, SERVICE_LEAVE);
  }
  if (translator->context)
    count_instruction(translator);
}

static void translate_block(struct translator *translator) {
  struct activation *activation = translator->activation;
  const struct basic_block *block = &activation->outline->blocks.list.at[activation->block];
  bool is_head = block->loop == activation->block;
  translator->at = block->first;
  merge_ways(translator, &activation->stops[activation->block].arrivals,
             loop_from(activation, is_head ? block->outer : block->loop));
  if (is_head)
    open_loop(translator, activation->block);
  for (uint32_t i = block->first; i < block->end && translator->context; i++) {
    translator->at = i;
    translator->has_effect = false;
    translate_instruction(translator);
  }
  if (translator->context)
    go_to(translator, block->end);
}

void translate_blocks(struct translator *translator) {
  struct activation *activation = translator->activation;
  size_t count = activation->outline->blocks.list.count;
  activation->stops = xcalloc(count, sizeof *activation->stops);
  activation->homes = xcalloc(translator->context->count + 1, sizeof *activation->homes);
  activation->start = translator->graph->block;
  const struct basic_block *blocks = activation->outline->blocks.list.at;
  uint32_t loop = activation->starts_at_loop ? blocks[activation->first_block].loop : NO_BLOCK;
  activation->last_block = loop == NO_BLOCK ? (uint32_t)count - 1 : blocks[loop].last;
  VECTOR_PUSH(activation->stops[activation->first_block].arrivals, translator->context);
  translator->context = NULL;
  for (activation->block = activation->first_block; activation->block < count; activation->block++)
    if (activation->stops[activation->block].arrivals.count)
      translate_block(translator);
  while (count--)
    context_free(activation->stops[count].head);
  free(activation->stops);
  free(activation->homes);
}
