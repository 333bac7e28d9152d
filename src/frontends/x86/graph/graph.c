#include "frontends/x86/graph/graph.h"

#include <string.h>

void nodes_free(struct graph *graph) {
  VECTOR_FREE(graph->nodes);
  VECTOR_FREE(graph->lists);
}

static bool are_equal(const struct node *a, const struct node *b) {
  return a->kind == b->kind && a->op == b->op && a->flags == b->flags && a->width == b->width &&
         a->value == b->value && memcmp(a->in, b->in, sizeof a->in) == 0;
}

ref node_add(struct graph *graph, struct node node) {
  uint64_t hash =
      hash_u64(node.value + ((uint64_t)node.in[0] << 20) + ((uint64_t)node.in[1] << 40) +
               (uint64_t)(node.kind + 17 * node.op + 1021 * node.width) * 7919);
  ref *recent = &graph->recent[hash % RECENT_NODES];
  if (node.kind < NODE_LOAD && !(node.flags & NODE_ROUNDS) && *recent >= graph->first &&
      *recent < graph->nodes.count && are_equal(node_at(graph, *recent), &node))
    return *recent;
  node.place = graph->place;
  VECTOR_PUSH(graph->nodes, node);
  return *recent = (ref)graph->nodes.count - 1;
}

ref node_add_list(struct graph *graph, struct node node, const ref *inputs, size_t count) {
  node.in[0] = (ref)graph->lists.count;
  node.in[1] = (ref)count;
  for (size_t i = 0; i < count; i++)
    VECTOR_PUSH(graph->lists, inputs[i]);
  return node_add(graph, node);
}

ref node_leaf(struct graph *graph, enum node_kind kind, unsigned width, uint64_t value) {
  return node_add(graph, (struct node){.kind = kind, .width = width, .value = value});
}

ref node_number(struct graph *graph, unsigned width, uint64_t value) {
  return node_leaf(graph, NODE_NUMBER, width, value & width_mask(min_u64(width, 64)));
}

static ref add_access(struct graph *graph, struct node access, ref address) {
  const struct node *sum = node_at(graph, address);
  access.flags |= NODE_IS_EFFECT;
  access.in[0] = address;
  if (node_is(graph, address, OP_ADD) && node_at(graph, sum->in[1])->kind == NODE_NUMBER) {
    uint64_t offset = node_at(graph, sum->in[1])->value;
    if (offset == (uint64_t)(int32_t)offset) {
      access.in[0] = sum->in[0];
      access.value = offset;
    }
  }
  return node_add(graph, access);
}

ref node_load(struct graph *graph, unsigned width, ref address, unsigned flags) {
  return add_access(graph, (struct node){.kind = NODE_LOAD, .flags = flags, .width = width},
                    address);
}

void node_store(struct graph *graph, ref address, ref value, unsigned flags) {
  add_access(
      graph,
      (struct node){
          .kind = NODE_STORE, .flags = flags, .width = width_of(graph, value), .in = {0, value}},
      address);
}
