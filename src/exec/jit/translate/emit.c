// Guards, services, and the machine's own words.
#include "exec/jit/translate/translator.h"

ref emit_node(struct translator *translator, struct node node, bool may_leave) {
  node.instruction = translator->at;
  node.inlining = translator->activation->inlining;
  if (may_leave)
    node.frame_state = frame_state(translator);
  return graph_add(translator->graph, node);
}

void leave_if(struct translator *translator, ref condition, enum service why) {
  struct graph *graph = translator->graph;
  condition = graph_known(graph, condition);
  const struct node either = *node_of(graph, condition);
  if (condition == graph->zero)
    return;
  if (either.op == TERM_OR) {
    leave_if(translator, either.in[0], why);
    leave_if(translator, either.in[1], why);
  } else {
    struct node guard = {.op = NODE_GUARD, .service = (uint8_t)why};
    graph_set_comparison(graph, &guard, condition);
    emit_node(translator, guard, true);
  }
  graph_learn(graph, condition, false);
}

void leave_here(struct translator *translator, enum service why) {
  graph_end(translator->graph,
            (struct node){.op = NODE_LEAVE,
                          .service = (uint8_t)why,
                          .instruction = translator->at,
                          .frame_state = frame_state(translator)},
            NULL, 0);
  drop_context(translator);
}

void require_concrete(struct translator *translator, ref tag) {
  give_up_if(translator, with(translator, TERM_SLT, tag, 0));
}

void require_plain(struct translator *translator, ref tag) {
  give_up_if(translator, is_not_zero(translator, tag));
}

// An earlier guard on the same base can ask for more instead.
void require_room(struct translator *translator, ref value, ref limit, enum service why) {
  struct graph *graph = translator->graph;
  int64_t more;
  ref base = graph_split_sum(graph, value, &more);
  uint64_t *known = map_slot(&translator->room_guards, (uint64_t)base << 32 | limit);
  struct node *earlier = node_of(graph, (ref)*known);
  if (!*known || !graph_dominates(graph, earlier->block, graph->block))
    *known = emit_node(
        translator,
        (struct node){
            .op = NODE_ROOM, .service = (uint8_t)why, .in = {base, limit}, .value = (uint64_t)more},
        true);
  else if (more > (int64_t)earlier->value)
    earlier->value = (uint64_t)more;
}

ref read_machine(struct translator *translator, size_t offset, uint64_t most) {
  return graph_add(translator->graph,
                   (struct node){.op = NODE_READ, .value = offset, .most = most});
}

ref read_fixed(struct translator *translator, size_t offset) {
  return graph_add(translator->graph,
                   (struct node){.op = NODE_FIXED, .value = offset, .most = UINT64_MAX});
}

void write_machine(struct translator *translator, size_t offset, ref value) {
  graph_add(translator->graph, (struct node){.op = NODE_WRITE, .in = {value}, .value = offset});
}

static size_t argument_offset(uint32_t index) {
  return MACHINE_FIELD(arguments) + index * sizeof(struct value);
}

void pass_argument(struct translator *translator, uint32_t index, struct pair value) {
  write_machine(translator, argument_offset(index), value.bits);
  write_machine(translator, argument_offset(index) + offsetof(struct value, tag), value.tag);
}

struct pair take_argument(struct translator *translator, uint32_t index, unsigned width,
                          uint64_t most_tag) {
  return (struct pair){
      read_machine(translator, argument_offset(index), width_mask((unsigned)min_u64(width, 64))),
      most_tag
          ? read_machine(translator, argument_offset(index) + offsetof(struct value, tag), most_tag)
          : translator->graph->zero};
}

void call_service(struct translator *translator, enum service service, bool may_refuse) {
  emit_node(translator, (struct node){.op = NODE_SERVE, .service = (uint8_t)service}, may_refuse);
}

void forget_loads(struct translator *translator) {
  struct graph *graph = translator->graph;
  translator->context->known_count = 0;
  translator->has_effect = true;
  for (uint32_t loop = block_of(graph, graph->block)->loop; loop;
       loop = graph->loops.at[loop].outer)
    graph->loops.at[loop].has_writes = true;
}

void spend_budget(struct translator *translator, int32_t left) {
  struct context *context = translator->context;
  if (context->pending == left)
    return;
  graph_add(translator->graph,
            (struct node){.op = NODE_SPEND, .value = (uint64_t)(context->pending - left)});
  context->pending = left;
  context->frame_state = 0;
}

void save_cursor(struct translator *translator) {
  struct context *context = translator->context;
  if (!context->cursor)
    return;
  write_machine(translator, MACHINE_FIELD(cursor), context->cursor);
  context->cursor = context->frame_state = 0;
}

void check_budget(struct translator *translator) {
  struct context *context = translator->context;
  struct node check = {
      .op = NODE_SPEND, .service = SERVICE_LEAVE, .value = (uint64_t)context->pending};
  if (context->pending)
    context->frame_state = 0;
  context->pending = 0;
  context->distance = 0;
  emit_node(translator, check, true);
}

void count_instruction(struct translator *translator) {
  struct context *context = translator->context;
  context->pending++;
  context->distance++;
  context->has_passed = false;
  if (translator->has_effect)
    context->frame_state = 0;
  translator->has_effect = false;
}
