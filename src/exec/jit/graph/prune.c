// Finds what of a graph must be computed.
#include "exec/jit/graph/graph.h"

static void visit_kept(struct unit *unit, uint32_t first, uint32_t count, ref_visitor *visit,
                       void *context) {
  for (uint32_t i = first; i < first + count; i++) {
    visit(context, &unit->kept.at[i].value.bits);
    visit(context, &unit->kept.at[i].value.tag);
  }
}

void graph_visit_frame_state(const struct graph *graph, uint32_t frame_state, ref_visitor *visit,
                             void *context) {
  struct unit *unit = graph->unit;
  struct frame_state *state = &unit->frame_states.at[frame_state];
  visit(context, &state->cursor);
  visit_kept(unit, state->first_cell, state->cell_count, visit, context);
  for (uint32_t i = state->first_cell; i < state->first_cell + state->cell_count; i++)
    if (!unit->kept.at[i].offset)
      visit(context, &unit->locals.at[unit->kept.at[i].index].slot);
  for (; state != unit->frame_states.at; state = &unit->frame_states.at[state->caller]) {
    visit(context, &state->stack_bytes);
    visit(context, &state->objects);
    visit_kept(unit, state->first, state->count, visit, context);
  }
}

// The one value that a phi can have, or 0.
static ref only_value(const struct graph *graph, ref phi, const ref *replacements) {
  ref only = 0;
  MOVES_EACH(move, graph, node_of(graph, phi)->value, next_of_phi) {
    ref value = move->value;
    while (replacements[value])
      value = replacements[value];
    if (value != phi && only && value != only)
      return 0;
    only = value == phi ? only : value;
  }
  return only;
}

static void replace(void *replacements, ref *which) {
  while (((const ref *)replacements)[*which])
    *which = ((const ref *)replacements)[*which];
}

void graph_drop_idle_phis(struct graph *graph) {
  ref *replacements = xcalloc(graph->nodes.count, sizeof *replacements);
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    for (ref which = 1; which < graph->nodes.count; which++)
      if (node_of(graph, which)->op == NODE_PHI && !replacements[which])
        has_changed |= (replacements[which] = only_value(graph, which, replacements)) != 0;
  }
  VECTOR_EACH (node, graph->nodes)
    for (unsigned i = 0; i < COUNT_OF(node->in); i++)
      replace(replacements, &node->in[i]);
  VECTOR_EACH (move, graph->moves)
    replace(replacements, &move->value);
  for (uint32_t state = 1; state < graph->unit->frame_states.count; state++)
    graph_visit_frame_state(graph, state, replace, replacements);
  free(replacements);
}

ref graph_recovered_from(const struct graph *graph, ref which) {
  for (const struct node *node; !(node = node_of(graph, which))->is_used; which = node->in[0]) {
    int64_t number;
    if (node->op == TERM_CONSTANT || node->op == NODE_HOME)
      return 0;
    if (node->op != NODE_ADDRESS && node->op != NODE_ORIGIN &&
        graph_split_sum(graph, which, &number) == which)
      break;
  }
  return which;
}

struct marking {
  struct graph *graph;
  u32_vector work;
};

static void mark(struct marking *marking, ref which) {
  struct node *node = node_of(marking->graph, which);
  if (!node->is_used && node->op != TERM_CONSTANT && node->op != NODE_HOME) {
    node->is_used = true;
    VECTOR_PUSH(marking->work, which);
  }
}

static void mark_kept(void *marking, ref *which) { // NOLINT(readability-non-const-parameter)
  mark(marking, graph_recovered_from(((struct marking *)marking)->graph, *which));
}

void graph_mark_used(struct graph *graph) {
  struct marking marking = {.graph = graph};
  bool *is_marked = xcalloc(graph->unit->frame_states.count, sizeof *is_marked);
  for (ref which = 1; which < graph->nodes.count; which++)
    if (node_of(graph, which)->op >= NODE_LOAD)
      mark(&marking, which);
  while (marking.work.count) {
    const struct node *node = node_of(graph, VECTOR_POP(marking.work));
    ref operands[4];
    for (unsigned i = graph_operands(graph, node, operands); i--;)
      mark(&marking, operands[i]);
    MOVES_EACH(move, graph, node->op == NODE_PHI ? node->value : 0, next_of_phi)
    mark(&marking, move->value);
    if (node->frame_state && !is_marked[node->frame_state])
      graph_visit_frame_state(graph, node->frame_state, mark_kept, &marking);
    is_marked[node->frame_state] = true;
  }
  free(is_marked);
  VECTOR_FREE(marking.work);
}
