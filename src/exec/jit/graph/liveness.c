// Where each value is alive. Each use is followed backwards through the blocks to the definition.
#include "exec/jit/graph/allocate.h"

struct finder {
  const struct graph *graph;
  const struct allocation *allocation;
  uint32_t block, position;
  // For each node, its last use in each block that has one.
  uint32_t *first_use;
  VECTOR(struct use { uint32_t block, position, next; }) uses;

  u32_vector *predecessors;
  uint32_t *starts;           // of the blocks
  uint32_t *ends, *followers; // for each block: where the value at hand dies, and who set that
  u32_vector work, reached;
};

static void use(struct finder *finder, ref which) {
  struct use *last = &finder->uses.at[finder->first_use[which]];
  if (last->block == finder->block) {
    last->position = (uint32_t)max_u64(last->position, finder->position);
    return;
  }
  VECTOR_PUSH(finder->uses,
              (struct use){finder->block, finder->position, finder->first_use[which]});
  finder->first_use[which] = (uint32_t)finder->uses.count - 1;
}

static void use_kept(void *finder, ref *which) { // NOLINT(readability-non-const-parameter)
  ref source = graph_recovered_from(((struct finder *)finder)->graph, *which);
  if (source)
    use(finder, source);
}

static void use_frame_state(struct finder *finder, ref user) {
  const struct node *node = node_of(finder->graph, user);
  finder->position = finder->allocation->nodes[user].position + (node->op == NODE_CALL);
  if (user)
    graph_visit_frame_state(finder->graph, node->frame_state, use_kept, finder);
}

// Of a row of nodes with one frame state, only the last counts for it. `waiting` is that one so
// far.
static void find_uses_of(struct finder *finder, ref which, bool for_leaving, ref *waiting) {
  const struct node *node = node_of(finder->graph, which);
  if (!node->is_used)
    return;
  if (for_leaving && node->frame_state) {
    if (node->frame_state != node_of(finder->graph, *waiting)->frame_state)
      use_frame_state(finder, *waiting);
    *waiting = which;
  }
  ref operands[4];
  finder->position = finder->allocation->nodes[which].position;
  for (unsigned i = graph_operands(finder->graph, node, operands); i--;)
    use(finder, operands[i]);
}

static void find_uses(struct finder *finder, bool for_leaving) {
  const struct graph *graph = finder->graph;
  VECTOR_EACH (number, graph->order) {
    const struct block *block = block_of(graph, finder->block = *number);
    ref waiting = 0;
    NODES_EACH(which, graph, *number)
    find_uses_of(finder, which, for_leaving, &waiting);
    find_uses_of(finder, block->end, for_leaving, &waiting);
    use_frame_state(finder, waiting);
    finder->position = finder->allocation->nodes[block->end].position;
    MOVES_EACH(move, graph, block->first_move, next_of_block)
    if (node_of(graph, move->phi)->is_used && node_of(graph, move->value)->is_used)
      use(finder, move->value);
    finder->starts[*number] =
        number == graph->order.at
            ? 0
            : finder->allocation->nodes[block_of(graph, number[-1])->end].position + 2;
    for (uint32_t i = 0; i < block->successor_count; i++)
      VECTOR_PUSH(finder->predecessors[graph->successors.at[block->first_successor + i].block],
                  *number);
  }
}

static void reach(struct finder *finder, ref which, uint32_t block, uint32_t end) {
  if (finder->followers[block] == which) {
    finder->ends[block] = (uint32_t)max_u64(finder->ends[block], end);
    return;
  }
  finder->followers[block] = which;
  finder->ends[block] = end;
  VECTOR_PUSH(finder->reached, block_of(finder->graph, block)->rank);
  if (block != node_of(finder->graph, which)->block)
    VECTOR_PUSH(finder->work, block);
}

static void add_range(struct finder *finder, ref which, uint32_t block, struct lives *lives) {
  uint32_t from = block == node_of(finder->graph, which)->block
                      ? finder->allocation->nodes[which].position + 1
                      : finder->starts[block];
  struct live_range *later = &lives->ranges.at[lives->first[which]];
  if (lives->first[which] && later->from == finder->ends[block]) {
    later->from = from;
    return;
  }
  VECTOR_PUSH(lives->ranges, (struct live_range){from, finder->ends[block], lives->first[which]});
  lives->first[which] = (uint32_t)lives->ranges.count - 1;
}

static void follow(struct finder *finder, ref which, struct lives *lives) {
  const struct graph *graph = finder->graph;
  finder->reached.count = 0;
  for (uint32_t i = finder->first_use[which]; i; i = finder->uses.at[i].next)
    reach(finder, which, finder->uses.at[i].block, finder->uses.at[i].position + 1);
  while (finder->work.count) {
    uint32_t block = VECTOR_POP(finder->work);
    VECTOR_EACH (from, finder->predecessors[block])
      reach(finder, which, *from,
            finder->allocation->nodes[block_of(graph, *from)->end].position + 2);
  }
  uint32_t least = UINT32_MAX, most = 0;
  VECTOR_EACH (rank, finder->reached) {
    least = (uint32_t)min_u64(least, *rank);
    most = (uint32_t)max_u64(most, *rank);
  }
  for (uint32_t rank = most; rank >= least; rank--)
    if (finder->followers[graph->order.at[rank - 1]] == which)
      add_range(finder, which, graph->order.at[rank - 1], lives);
}

void find_lives(const struct graph *graph, const struct allocation *allocation, bool for_leaving,
                struct lives *lives) {
  size_t blocks = graph->blocks.count;
  uint32_t *words = xcalloc(3 * blocks, sizeof *words);
  struct finder finder = {.graph = graph,
                          .allocation = allocation,
                          .first_use = xcalloc(graph->nodes.count, sizeof(uint32_t)),
                          .predecessors = xcalloc(blocks, sizeof(u32_vector)),
                          .starts = words,
                          .ends = words + blocks,
                          .followers = words + 2 * blocks};
  *lives = (struct lives){.first = xcalloc(graph->nodes.count, sizeof(uint32_t))};
  VECTOR_PUSH(lives->ranges, (struct live_range){0});
  VECTOR_PUSH(finder.uses, (struct use){0});
  find_uses(&finder, for_leaving);
  for (ref which = 1; which < graph->nodes.count; which++)
    if (finder.first_use[which])
      follow(&finder, which, lives);
  while (blocks--)
    VECTOR_FREE(finder.predecessors[blocks]);
  free(finder.predecessors);
  free(finder.first_use);
  free(words);
  VECTOR_FREE(finder.uses);
  VECTOR_FREE(finder.work);
  VECTOR_FREE(finder.reached);
}

void lives_free(struct lives *lives) {
  free(lives->first);
  VECTOR_FREE(lives->ranges);
}
