// Hands out registers to the values that gain most from them for the room that they take.
#include "exec/jit/graph/allocate.h"

struct allocator {
  struct graph *graph;
  struct allocation *allocation;
  uint32_t usable, words;
  struct lives working, whole; // without and with what leaving needs
  float *gains;
  ref *families; // joins a phi to its values, which had best be in one place
  struct placement_of_node *favourites;
  VECTOR(struct call {
    uint32_t position;
    float weight;
  })
  calls;
  VECTOR(uint64_t *) taken; // for each register and then each slot, a bit for each position
};

#define RANGES_EACH(range, lives, which)                                            \
  for (const struct live_range *range = &(lives)->ranges.at[(lives)->first[which]]; \
       (range) != (lives)->ranges.at; (range) = &(lives)->ranges.at[(range)->next])

static bool takes_floats(const struct node *node) {
  return node->op < TERM_OP_COUNT && term_op_is_float(node->op) && node->op != TERM_SIGNED_TO_FLOAT;
}

static bool gives_float(const struct node *node) {
  return node->op < TERM_OP_COUNT && term_op_is_float(node->op) && !is_comparison(node) &&
         node->op != TERM_FLOAT_TO_SIGNED;
}

// Returns whether that is news.
static bool make_float(struct node *node) {
  bool can =
      node->op == NODE_PHI || node->op == NODE_READ || (node->op == NODE_LOAD && node->width >= 32);
  return can && !node->is_float && (node->is_float = true);
}

static void find_floats(struct graph *graph) {
  VECTOR_EACH (node, graph->nodes) {
    node->is_float |= gives_float(node);
    for (unsigned i = 0; i < 2 && takes_floats(node); i++)
      make_float(node_of(graph, node->in[i]));
  }
  for (bool has_changed = true; has_changed;) {
    has_changed = false;
    VECTOR_EACH (move, graph->moves)
      if (node_of(graph, move->phi)->is_float || node_of(graph, move->value)->is_float)
        has_changed |= (unsigned)make_float(node_of(graph, move->phi)) |
                       make_float(node_of(graph, move->value));
  }
}

static ref family_of(const struct allocator *allocator, ref which) {
  while (allocator->families[which])
    which = allocator->families[which];
  return which;
}

static void number_node(struct allocator *allocator, ref which, float weight, uint32_t *position) {
  const struct node *node = node_of(allocator->graph, which);
  ref operands[4];
  if (!node->is_used)
    return;
  allocator->allocation->nodes[which].position = *position;
  allocator->gains[which] += weight;
  for (unsigned i = graph_operands(allocator->graph, node, operands); i--;)
    allocator->gains[operands[i]] += weight;
  if (node->op == NODE_CALL)
    VECTOR_PUSH(allocator->calls, (struct call){*position, weight});
  *position += node->op == NODE_PHI ? 0 : 2;
}

// Returns how many positions there are. All the phis of a block are written at its first.
static uint32_t number_nodes(struct allocator *allocator) {
  const struct graph *graph = allocator->graph;
  uint32_t position = 0;
  VECTOR_EACH (number, graph->order) {
    const struct block *block = block_of(graph, *number);
    NODES_EACH(which, graph, *number)
    if (node_of(graph, which)->op == NODE_PHI)
      number_node(allocator, which, 0, &position);
    position += 2;
    NODES_EACH(which, graph, *number)
    if (node_of(graph, which)->op != NODE_PHI)
      number_node(allocator, which, block->weight, &position);
    number_node(allocator, block->end, block->weight, &position);
    MOVES_EACH(move, graph, block->first_move, next_of_block) {
      ref a = family_of(allocator, move->phi), b = family_of(allocator, move->value);
      if (!node_of(graph, move->phi)->is_used || !node_of(graph, move->value)->is_used)
        continue;
      allocator->gains[move->phi] += block->weight / 2;
      allocator->gains[move->value] += block->weight / 2;
      if (a != b)
        allocator->families[max_u64(a, b)] = (ref)min_u64(a, b);
    }
  }
  return position;
}

static uint64_t *positions_of(struct allocator *allocator, size_t place) {
  while (allocator->taken.count <= place)
    VECTOR_PUSH(allocator->taken, NULL);
  if (!allocator->taken.at[place])
    allocator->taken.at[place] = xcalloc(allocator->words, sizeof(uint64_t));
  return allocator->taken.at[place];
}

enum use { TEST, TAKE, GIVE };

// For TEST, returns whether the place is free all through the value's life.
static bool use_place(struct allocator *allocator, size_t place, const struct lives *lives,
                      ref which, enum use use) {
  uint64_t *positions = positions_of(allocator, place);
  RANGES_EACH(range, lives, which)
  for (uint32_t at = range->from, count; at < range->to; at += count) {
    count = (uint32_t)min_u64(range->to - at, 64 - at % 64);
    uint64_t bits = width_mask(count) << at % 64;
    if (use == TEST && positions[at / 64] & bits)
      return false;
    if (use != TEST)
      positions[at / 64] = use == TAKE ? positions[at / 64] | bits : positions[at / 64] & ~bits;
  }
  return true;
}

static bool try_place(struct allocator *allocator, size_t place, const struct lives *lives,
                      ref which) {
  return use_place(allocator, place, lives, which, TEST) &&
         use_place(allocator, place, lives, which, TAKE);
}

// The calls that the value lives through: the first of those in a range, by halving.
static const struct call *first_call(const struct allocator *allocator, uint32_t position) {
  size_t low = 0, high = allocator->calls.count - 1;
  while (low < high)
    if (allocator->calls.at[(low + high) / 2].position < position)
      low = (low + high) / 2 + 1;
    else
      high = (low + high) / 2;
  return &allocator->calls.at[low];
}

#define CALLS_EACH(call, allocator, lives, which)                     \
  RANGES_EACH(range_, lives, which)                                   \
  for (const struct call *call = first_call(allocator, range_->from); \
       (call)->position + 1 < range_->to; (call)++)

static bool outlives_call(const struct allocator *allocator, ref which) {
  CALLS_EACH(call, allocator, &allocator->whole, which)
  return true;
  return false;
}

static void find_register(struct allocator *allocator, const struct lives *lives, ref which) {
  const struct node *node = node_of(allocator->graph, which);
  struct placement_of_node *nodes = allocator->allocation->nodes;
  int16_t *favourite = &allocator->favourites[family_of(allocator, which)].reg;
  uint32_t free = allocator->usable & (node->is_float ? UINT32_MAX << FIRST_FLOAT_REGISTER
                                                      : (1U << FIRST_FLOAT_REGISTER) - 1);
  int wishes[] = {*favourite, nodes[node->in[0]].reg};
  for (unsigned i = 0; free; i++) {
    int reg = i < COUNT_OF(wishes) ? wishes[i] : __builtin_ctz(free);
    if (reg == NO_REGISTER || !(free >> reg & 1))
      continue;
    free &= ~(1U << reg);
    if (try_place(allocator, (size_t)reg, lives, which)) {
      nodes[which].reg = (int16_t)reg;
      *favourite = (int16_t)(*favourite == NO_REGISTER ? reg : *favourite);
      allocator->allocation->uses_floats |= node->is_float;
      return;
    }
  }
}

static void find_slot(struct allocator *allocator, ref which) {
  uint32_t *favourite = &allocator->favourites[family_of(allocator, which)].slot, slot = *favourite;
  if (!slot || !try_place(allocator, MACHINE_REGISTERS + slot, &allocator->whole, which))
    for (slot = allocator->graph->homes + 1;
         !try_place(allocator, MACHINE_REGISTERS + slot, &allocator->whole, which);)
      slot++;
  allocator->allocation->nodes[which].slot = slot;
  allocator->allocation->slots = (uint32_t)max_u64(allocator->allocation->slots, slot);
  *favourite = *favourite ? *favourite : slot;
}

// Keeps the value in a register for as long as leaving needs it, if one is free; else in a slot.
static void provide_for_leaving(struct allocator *allocator, ref which) {
  int reg = allocator->allocation->nodes[which].reg;
  bool is_saved = outlives_call(allocator, which);
  if (!is_saved && reg == NO_REGISTER && !allocator->working.first[which]) {
    find_register(allocator, &allocator->whole, which);
  } else if (!is_saved && reg != NO_REGISTER) {
    use_place(allocator, (size_t)reg, &allocator->working, which, GIVE);
    is_saved = !try_place(allocator, (size_t)reg, &allocator->whole, which);
    use_place(allocator, (size_t)reg, &allocator->working, which, TAKE);
  }
  if (is_saved || allocator->allocation->nodes[which].reg == NO_REGISTER)
    find_slot(allocator, which);
  if (reg != NO_REGISTER)
    CALLS_EACH(call, allocator, &allocator->working, which)
  VECTOR_PUSH(allocator->allocation->reloads, (struct reload){call->position, which});
}

struct claim {
  float urgency;
  ref value;
};

static int compare_claims(const void *left, const void *right) {
  const struct claim *a = left, *b = right;
  return a->urgency != b->urgency ? (a->urgency < b->urgency ? 1 : -1) : (int)(a->value - b->value);
}

static int compare_reloads(const void *left, const void *right) {
  const struct reload *a = left, *b = right;
  return (int)(a->position != b->position ? a->position - b->position : a->value - b->value);
}

static struct claim claim_of(const struct allocator *allocator, ref which) {
  enum { LEAST_LENGTH = 16 };
  float gain = allocator->gains[which], length = LEAST_LENGTH;
  RANGES_EACH(range, &allocator->working, which)
  length += (float)(range->to - range->from);
  CALLS_EACH(call, allocator, &allocator->working, which)
  gain -= call->weight;
  return (struct claim){allocator->working.first[which] ? gain / length : 0, which};
}

void allocate_registers(struct graph *graph, uint32_t usable, struct allocation *allocation) {
  size_t count = graph->nodes.count;
  *allocation = (struct allocation){.nodes = xcalloc(count, sizeof *allocation->nodes),
                                    .slots = graph->homes};
  struct allocator allocator = {.graph = graph,
                                .allocation = allocation,
                                .usable = usable,
                                .gains = xcalloc(count, sizeof(float)),
                                .families = xcalloc(count, sizeof(ref)),
                                .favourites = xcalloc(count, sizeof *allocator.favourites)};
  find_floats(graph);
  allocator.words = number_nodes(&allocator) / 64 + 1;
  VECTOR_PUSH(allocator.calls, (struct call){.position = UINT32_MAX - 1});
  find_lives(graph, allocation, false, &allocator.working);
  find_lives(graph, allocation, true, &allocator.whole);
  VECTOR(struct claim) claims = {0};
  for (ref which = 0; which < count; which++) {
    allocation->nodes[which].reg = allocator.favourites[which].reg = NO_REGISTER;
    if (node_of(graph, which)->op == NODE_HOME)
      allocation->nodes[which].slot = (uint32_t)node_of(graph, which)->value + 1;
    if (allocator.whole.first[which])
      VECTOR_PUSH(claims, claim_of(&allocator, which));
  }
  if (claims.count)
    qsort(claims.at, claims.count, sizeof *claims.at, compare_claims);
  VECTOR_EACH (claim, claims)
    if (claim->urgency > 0)
      find_register(&allocator, &allocator.working, claim->value);
  VECTOR_EACH (claim, claims)
    provide_for_leaving(&allocator, claim->value);
  VECTOR_PUSH(allocation->reloads, (struct reload){.position = INT32_MAX});
  qsort(allocation->reloads.at, allocation->reloads.count, sizeof(struct reload), compare_reloads);
  VECTOR_FREE(claims);
  VECTOR_EACH (positions, allocator.taken)
    free(*positions);
  VECTOR_FREE(allocator.taken);
  VECTOR_FREE(allocator.calls);
  lives_free(&allocator.working);
  lives_free(&allocator.whole);
  free(allocator.gains);
  free(allocator.families);
  free(allocator.favourites);
}

void allocation_free(struct allocation *allocation) {
  free(allocation->nodes);
  VECTOR_FREE(allocation->reloads);
}
