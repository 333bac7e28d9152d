// Nodes, blocks and dominators.
#include "exec/jit/graph/graph.h"

void graph_start(struct graph *graph, struct unit *unit) {
  graph->nodes.count = graph->blocks.count = graph->successors.count = graph->moves.count = 0;
  graph->loops.count = graph->order.count = graph->homes = 0;
  graph->unit = unit;
  map_clear(&graph->shared);
  VECTOR_PUSH(graph->nodes, (struct node){0});
  VECTOR_PUSH(graph->blocks, (struct block){0});
  VECTOR_PUSH(graph->moves, (struct move){0});
  VECTOR_PUSH(graph->loops, (struct graph_loop){0});
  graph->block = graph_new_block(graph, 0, 1);
  graph_place(graph, graph->block, 0);
  graph->zero = graph_number(graph, 0);
  graph->one = graph_number(graph, 1);
}

void graph_free(struct graph *graph) {
  VECTOR_FREE(graph->nodes);
  VECTOR_FREE(graph->blocks);
  VECTOR_FREE(graph->successors);
  VECTOR_FREE(graph->moves);
  VECTOR_FREE(graph->loops);
  VECTOR_FREE(graph->order);
  map_free(&graph->shared);
}

// The ancestors are Myers's jump pointers, by which any depth is reached in logarithmic time.
uint32_t graph_new_block(struct graph *graph, uint32_t dominator, float weight) {
  const struct block *above = block_of(graph, dominator), *far = block_of(graph, above->ancestor);
  bool joins = above->depth - far->depth == far->depth - block_of(graph, far->ancestor)->depth;
  VECTOR_PUSH(graph->blocks, (struct block){.dominator = dominator,
                                            .depth = above->depth + 1,
                                            .ancestor = joins ? far->ancestor : dominator,
                                            .weight = weight});
  return (uint32_t)graph->blocks.count - 1;
}

void graph_place(struct graph *graph, uint32_t block, uint32_t loop) {
  struct block *placed = block_of(graph, block);
  if (placed->rank)
    return;
  VECTOR_PUSH(graph->order, block);
  placed->rank = (uint32_t)graph->order.count;
  placed->loop = loop;
  float most = loop ? block_of(graph, graph->loops.at[loop].head)->weight : 1;
  placed->weight = placed->weight < most ? placed->weight : most;
}

bool graph_dominates(const struct graph *graph, uint32_t above, uint32_t block) {
  uint32_t depth = block_of(graph, above)->depth;
  for (const struct block *at; (at = block_of(graph, block))->depth > depth;)
    block = block_of(graph, at->ancestor)->depth >= depth ? at->ancestor : at->dominator;
  return block == above;
}

uint32_t graph_common_dominator(const struct graph *graph, uint32_t a, uint32_t b) {
  while (!graph_dominates(graph, a, b))
    a = block_of(graph, a)->dominator;
  return a;
}

void graph_link(struct graph *graph, uint32_t block, ref which) {
  struct block *own = block_of(graph, block);
  *(own->last ? &node_of(graph, own->last)->next : &own->first) = which;
  own->last = which;
  node_of(graph, which)->next = 0;
  node_of(graph, which)->block = block;
}

static bool are_same(const struct node *a, const struct node *b) {
  return a->op == b->op && a->width == b->width && a->from == b->from &&
         a->is_negated == b->is_negated && a->in[0] == b->in[0] && a->in[1] == b->in[1] &&
         a->in[2] == b->in[2] && a->value == b->value;
}

ref graph_add(struct graph *graph, struct node node) {
  ref which = (ref)graph->nodes.count;
  if (node.op < NODE_PHI) {
    uint64_t key = hash_u64(node.value + ((uint64_t)node.in[2] << 32)) + node.op +
                   (node.width << 8) + ((uint64_t)node.in[0] << 16) + ((uint64_t)node.in[1] << 40);
    uint64_t *known = map_slot(&graph->shared, key << 1 | 1);
    const struct node *other = node_of(graph, (ref)*known);
    if (*known && are_same(other, &node) && graph_dominates(graph, other->block, graph->block))
      return (ref)*known;
    *known = which;
  }
  node.block = graph->order.at[0];
  VECTOR_PUSH(graph->nodes, node);
  if (node.op != NODE_HOME)
    graph_link(graph, graph->block, which);
  return which;
}

// Equal numbers are always one node.
ref graph_number(struct graph *graph, uint64_t number) {
  for (uint64_t key = hash_u64(number) << 2 | 2;; key += 4) {
    uint64_t *known = map_slot(&graph->shared, key);
    if (!*known) {
      *known = graph->nodes.count;
      VECTOR_PUSH(graph->nodes, (struct node){.op = TERM_CONSTANT,
                                              .block = graph->order.at[0],
                                              .value = number,
                                              .most = number});
    }
    if (node_of(graph, (ref)*known)->value == number)
      return (ref)*known;
  }
}

void graph_end(struct graph *graph, struct node end, const struct successor *successors,
               size_t count) {
  struct block *block = block_of(graph, graph->block);
  end.block = graph->block;
  block->end = (ref)graph->nodes.count;
  VECTOR_PUSH(graph->nodes, end);
  block->first_successor = (uint32_t)graph->successors.count;
  block->successor_count = (uint32_t)count;
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(graph->successors, successors[i]);
}

void graph_jump(struct graph *graph, uint32_t from, uint32_t to) {
  graph->block = from;
  graph_end(graph, (struct node){.op = NODE_JUMP}, &(struct successor){.block = to}, 1);
  graph->block = to;
}

void graph_add_move(struct graph *graph, uint32_t from, ref phi, ref value) {
  uint32_t number = (uint32_t)graph->moves.count;
  VECTOR_PUSH(graph->moves, (struct move){phi, value, (uint32_t)node_of(graph, phi)->value,
                                          block_of(graph, from)->first_move});
  node_of(graph, phi)->value = block_of(graph, from)->first_move = number;
}

unsigned graph_operands(const struct graph *graph, const struct node *node, ref operands[4]) {
  const struct node *comparison = node_of(graph, node->in[0]);
  ref all[] = {comparison->in[0], comparison->in[1], node->in[1], node->in[2]};
  const ref *own = has_comparison(node) ? all : node->in;
  unsigned count = 0;
  for (unsigned i = 0; i < 4 && node->op != NODE_TAG; i++)
    if (!is_number(graph, own[i]) && node_of(graph, own[i])->op != NODE_HOME)
      operands[count++] = own[i];
  return count;
}
