// Moves out of a loop what is the same in each turn of it.
//
// A guard or a load may run earlier than the program would have, since all that it can do is leave
// to the interpreter. One that has done so is not moved again.
#include "exec/jit/graph/graph.h"

static bool is_inside(const struct graph *graph, uint32_t block, uint32_t loop) {
  uint32_t own = block_of(graph, block)->loop;
  while (own > loop)
    own = graph->loops.at[own].outer;
  return own == loop;
}

static bool is_before(const struct graph *graph, ref which, const struct graph_loop *loop) {
  return !which || graph_dominates(graph, node_of(graph, which)->block, loop->preheader);
}

static bool are_apart(const struct graph *graph, const struct node *a, const struct node *b) {
  return graph_accesses_are_apart(graph, (struct pair){a->in[0], a->in[1]}, (int64_t)a->value,
                                  a->width / 8U, (struct pair){b->in[0], b->in[1]},
                                  (int64_t)b->value, b->width / 8U);
}

struct hoisting {
  struct graph *graph;
  const struct exec *exec;
  const struct graph_loop *loop;
  u32_vector stores;
};

static bool can_move(const struct hoisting *hoisting, const struct node *node) {
  const struct graph *graph = hoisting->graph;
  bool may_leave = node->op == NODE_GUARD || node->op == NODE_LOAD;
  if (may_leave ? hoisting->exec->coverage.waypoints[node->instruction].failures
                : node->op >= NODE_PHI || (node->op >= TERM_UDIV && node->op <= TERM_SREM))
    return false;
  for (unsigned i = 0; i < COUNT_OF(node->in); i++)
    if (!is_before(graph, node->in[i], hoisting->loop))
      return false;
  if (node->op != NODE_LOAD)
    return true;
  VECTOR_EACH (store, hoisting->stores)
    if (!are_apart(graph, node, node_of(graph, *store)))
      return false;
  return !hoisting->loop->has_writes && node->content != CONTENT_ANY;
}

static void hoist_block(struct hoisting *hoisting, uint32_t block) {
  struct graph *graph = hoisting->graph;
  ref which = block_of(graph, block)->first;
  block_of(graph, block)->first = block_of(graph, block)->last = 0;
  for (ref next; which; which = next) {
    struct node *node = node_of(graph, which);
    bool moves = node->op == NODE_TAG ? node_of(graph, node->in[0])->block != block
                                      : can_move(hoisting, node);
    next = node->next;
    if (moves && node->frame_state)
      node->frame_state = hoisting->loop->frame_state;
    graph_link(graph, moves ? hoisting->loop->preheader : block, which);
  }
}

// Inner loops have later numbers, and go first.
void graph_hoist(struct graph *graph, const struct exec *exec) {
  struct hoisting hoisting = {.graph = graph, .exec = exec};
  u32_vector spine = {0}, stores = {0};
  for (ref which = 1; which < graph->nodes.count; which++)
    if (node_of(graph, which)->op == NODE_STORE)
      VECTOR_PUSH(stores, which);
  for (uint32_t number = (uint32_t)graph->loops.count; --number;) {
    const struct graph_loop *loop = hoisting.loop = &graph->loops.at[number];
    if (loop->is_irregular || !loop->spine)
      continue;
    hoisting.stores.count = 0;
    VECTOR_EACH (store, stores)
      if (is_inside(graph, node_of(graph, *store)->block, number))
        VECTOR_PUSH(hoisting.stores, *store);
    for (uint32_t block = loop->spine; block != loop->preheader;
         block = block_of(graph, block)->dominator)
      VECTOR_PUSH(spine, block);
    while (spine.count)
      hoist_block(&hoisting, VECTOR_POP(spine));
  }
  VECTOR_FREE(hoisting.stores);
  VECTOR_FREE(stores);
  VECTOR_FREE(spine);
}
